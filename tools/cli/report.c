#include "analysis/lines.h"
#include "cli/present.h"

enum section { FLAT, GRAPH, LINES, COVERAGE, WAITS, LOCKS, LATENCY, SECTIONS };

static gboolean wanted[SECTIONS];
static int slowest;

static const GOptionEntry entries[] = {
    {"flat", 'p', 0, G_OPTION_ARG_NONE, &wanted[FLAT], "The flat profile", NULL},
    {"graph", 'q', 0, G_OPTION_ARG_NONE, &wanted[GRAPH], "The call graph", NULL},
    {"lines", 'l', 0, G_OPTION_ARG_NONE, &wanted[LINES], "Time by source line", NULL},
    {"coverage", 0, 0, G_OPTION_ARG_NONE, &wanted[COVERAGE],
     "The lines and branches that ran, by file", NULL},
    {"waits", 0, 0, G_OPTION_ARG_NONE, &wanted[WAITS], "What each function waited for", NULL},
    {"locks", 0, 0, G_OPTION_ARG_NONE, &wanted[LOCKS], "Contended locks, with who waited", NULL},
    {"latency", 0, 0, G_OPTION_ARG_NONE, &wanted[LATENCY], "How long single calls took", NULL},
    {"slowest", 0, 0, G_OPTION_ARG_INT, &slowest, "The N slowest calls, with their stacks", "N"},
    {0},
};

static int count_wanted(void)
{
    int count = slowest > 0;
    for (int i = 0; i < SECTIONS; i++)
        count += wanted[i];
    return count;
}

static GArray *rank(const struct view *view, enum ranking_key usual_key)
{
    return ranking_of(view->profile, view->chosen, reading.has_key ? reading.key : usual_key,
                      (guint)reading.top);
}

static void write_section(const struct page *page, const struct view *view, enum section section)
{
    static const char *const titles[SECTIONS] = {
        [FLAT] = "Flat profile",
        [GRAPH] = "Call graph: callers above each numbered function, callees below it",
        [LINES] = "Lines",
        [COVERAGE] = "Coverage",
        [WAITS] = "Waiting",
        [LOCKS] = "Contended locks",
        [LATENCY] = "Latency: the wall time of the calls that were timed",
    };
    report_title(page, titles[section]);
    bool is_ranked = section == FLAT || section == GRAPH || section == LATENCY;
    g_autoptr(GArray) functions =
        is_ranked ? rank(view, section == FLAT ? RANK_SELF : RANK_TOTAL) : NULL;
    g_autofree bool *sources =
        section == COVERAGE ? filter_sources(view->profile, reading.chosen.sources) : NULL;
    if (section == FLAT)
        report_flat(page, functions);
    else if (section == GRAPH)
        report_graph(page, functions);
    else if (section == LINES)
        report_lines(page, view->chosen, (guint)reading.top);
    else if (section == COVERAGE)
        report_coverage(page, sources);
    else if (section == WAITS)
        report_waits(page, view->chosen, (guint)reading.top);
    else if (section == LOCKS)
        report_locks(page, view->chosen, (guint)reading.top);
    else
        report_latency(page, functions);
}

static bool write_report(struct page *page, const struct view *view, GError **error)
{
    if (wanted[COVERAGE] && !profile_count(view->profile, line_counts))
        return fail(
            error,
            "%s has no line counts; compile and link with --coverage too, and use 'dwell run'",
            view->path);
    if (wanted[LINES])
        lines_compute(view->profile);
    bool is_usual = count_wanted() == 0;
    if (is_usual && page->format == TABLE_JSON && !page->shared_table) {
        g_autoptr(GArray) flat = rank(view, RANK_SELF);
        g_autoptr(GArray) graph = rank(view, RANK_TOTAL);
        report_whole_json(page, flat, graph);
        return true;
    }
    report_heading(page);
    for (enum section section = 0; section < SECTIONS; section++)
        if (is_usual ? section == FLAT || (section == GRAPH && page->format == TABLE_TEXT)
                     : wanted[section])
            write_section(page, view, section);
    return true;
}

static bool write_slowest(struct page *page, const struct view *view, GError **error)
{
    if (!present_load_events(
            view, (struct event_query){.to_ns = INT64_MAX, .slowest = (guint)slowest}, error))
        return false;
    report_heading(page);
    report_title(page, "Slowest calls");
    report_events(page, true);
    return true;
}

static enum store_depth depth_needed(void)
{
    if (wanted[LINES] || wanted[COVERAGE])
        return wanted[LINES] && reading.format == TABLE_TEXT ? STORE_WHOLE : STORE_LINES;
    return slowest || wanted[WAITS] || wanted[LOCKS] ? STORE_CONTEXTS : STORE_SUMMARY;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, reading_format_entries, entries,
                                 reading_task_entries, reading_metric_entries, reading_time_entries,
                                 reading_ranking_entries, reading_inlined_entries,
                                 reading_choice_entries, reading_hiding_entries, NULL});
    if (slowest < 0)
        return command_misused(command, "--slowest takes a number above zero, not %d", slowest);
    if (slowest && (count_wanted() > 1 || reading.split != SPLIT_NONE))
        return command_misused(
            command, "--slowest is a report by itself, with no other part and no --split");
    if (reading.format != TABLE_TEXT && count_wanted() > 1)
        return command_misused(command,
                               "a CSV or JSON table holds one part of the report, so choose one");
    if (wanted[LINES] && (reading.leading != TIME_CPU || reading.has_key))
        return command_misused(
            command, "--lines is in the order of CPU time, so --time and --sort do not apply");
    struct presenter presenter = {.depth = depth_needed(),
                                  .takes_whole = slowest,
                                  .present = slowest ? write_slowest : write_report};
    return present_database(command, operands, &presenter);
}

const struct command report_command = {
    .name = "report",
    .summary = "Print the flat profile and the call graph",
    .details =
        "Self time is a function's own CPU time. Total time adds all that it calls, and counts\n"
        "recursion once. A figure that rests on few samples is followed by its standard error,\n"
        "or by 'est.' if it is only an estimate. Patterns take * and ?, and may be repeated.\n\n"
        "  dwell report --flat --top 20\n"
        "  dwell report --graph --function solve\n"
        "  dwell report --lines --inlined --top 20\n"
        "  dwell report --waits --locks --split thread\n"
        "  dwell report --hide 'std::*' --format csv -o flat.csv\n",
    .run = run,
};
