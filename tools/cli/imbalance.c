#include "report/imbalance.h"

#include <string.h>

#include "analysis/disparity.h"
#include "analysis/pairs.h"
#include "base/units.h"
#include "cli/present.h"

enum { TEXT_ROWS = 10, TEXT_WORKERS = 32 };
enum part { CAUSES, FUNCTIONS, GRAPH, SHARES, SPREAD, PAIRS, PARTS };

static gboolean parts[PARTS];
static int level = NONE;
static struct imbalance_request request = {.cost = COST_COMPUTE, .measure = MEASURE_WEIGHTED};

static gboolean set_choice(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                           GError **error)
{
    if (strcmp(option, "--cost") == 0)
        return (request.cost = reading_choose(option, value, imbalance_cost_names, error)) >= 0;
    if (strcmp(option, "--among") == 0)
        return (level = reading_choose(option, value, imbalance_level_names, error)) >= 0;
    int measure = reading_choose(option, value, imbalance_measure_names, error);
    request.measure = (enum measure)MAX(measure, 0);
    return measure >= 0;
}

static const GOptionEntry entries[] = {
    {"cost", 0, 0, G_OPTION_ARG_CALLBACK, set_choice, "Rank by compute, comm, idle, h or syncs",
     "COST"},
    {"by", 0, 0, G_OPTION_ARG_CALLBACK, set_choice,
     "absolute, absolute-imbalance, relative-imbalance or weighted", "MEASURE"},
    {"among", 0, 0, G_OPTION_ARG_CALLBACK, set_choice,
     "Only the supersteps of ranks, or of threads", "WORKERS"},
    {"causes", 0, 0, G_OPTION_ARG_NONE, &parts[CAUSES],
     "Print where the slowest worker spent its extra time", NULL},
    {"ranked", 0, 0, G_OPTION_ARG_NONE, &parts[FUNCTIONS], "Print the functions by their score",
     NULL},
    {"graph", 0, 0, G_OPTION_ARG_NONE, &parts[GRAPH], "Print the call graph and the critical path",
     NULL},
    {"shares", 0, 0, G_OPTION_ARG_NONE, &parts[SHARES], "Print each worker's share", NULL},
    {"spread", 0, 0, G_OPTION_ARG_NONE, &parts[SPREAD],
     "Print every function's time over workers, for the whole run", NULL},
    {"pairs", 0, 0, G_OPTION_ARG_NONE, &parts[PAIRS], "Print the bytes between each pair of ranks",
     NULL},
    {"gap", 'g', 0, G_OPTION_ARG_DOUBLE, &request.gap_ns,
     "Predict for a machine with this g, in ns for each byte", "NS"},
    {"latency", 'l', 0, G_OPTION_ARG_DOUBLE, &request.latency_ns,
     "And with this l, in ns for each superstep", "NS"},
    {0},
};

static bool begin_part(const struct page *page, enum part part, const char *title)
{
    if (parts[part])
        report_title(page, title);
    return parts[part];
}

static void write_level(const struct page *page, const Imbalance *imbalance)
{
    if (page->format == TABLE_TEXT) {
        fputc('\n', page->out);
        report_efficiency(page, imbalance);
    }
    g_autofree char *ranking =
        request.cost == COSTS
            ? g_strdup("Functions, by their share of the supersteps")
            : g_strdup_printf("Functions, by %s (%s); each cost has its maximum, and the mean and "
                              "minimum against that",
                              imbalance_cost_names[request.cost],
                              imbalance_measure_names[request.measure]);
    if (begin_part(page, CAUSES, "Causes: where the slowest worker spent more time than the mean"))
        report_causes(page, imbalance, reading_rows(TEXT_ROWS));
    if (begin_part(page, FUNCTIONS, ranking))
        report_ranked(page, imbalance, reading_rows(TEXT_ROWS));
    if (begin_part(page, GRAPH, "Call graph; * marks the critical path"))
        report_superstep_graph(page, imbalance);
    if (begin_part(page, SHARES, "Workers"))
        report_shares(page, imbalance, reading_rows(TEXT_WORKERS));
}

/* Other formats than text have room for one level. */
static bool write_levels(const struct page *page, const struct view *view)
{
    bool has_written = false;
    request.chosen = view->chosen;
    for (request.level = 0; request.level < LEVELS; request.level++) {
        if ((level == NONE ? imbalance_is_trivial(view->profile, request.level)
                           : level != (int)request.level) ||
            (has_written && page->format != TABLE_TEXT))
            continue;
        g_autoptr(Imbalance) imbalance = imbalance_new(view->profile, request);
        if (imbalance->steps.syncs)
            write_level(page, imbalance);
        has_written |= imbalance->steps.syncs > 0;
    }
    return has_written;
}

static bool explain_lack(const struct view *view, GError **error)
{
    if (view->profile->centres->len)
        return fail(error,
                    "no superstep in %s matches; a function needs to be on the stack where "
                    "one ends, and --spread shows the others",
                    view->path);
    return fail(
        error,
        "%s has no supersteps; they need MPI, OpenMP or BSPlib in a link by 'dwell compile', "
        "pthread barriers, or dwell_superstep",
        view->path);
}

static bool write_imbalance(struct page *page, const struct view *view, GError **error)
{
    g_autoptr(GArray) spread = disparity_rank(view->profile, view->chosen);
    g_autoptr(GArray) pairs =
        parts[PAIRS] ? pairs_list(view->profile, view->chosen, PAIRS_MOST) : NULL;
    if (parts[PAIRS] && !pairs)
        return fail(error, "%s has over %s pairs of ranks; choose a part with --function",
                    view->path, units_count(PAIRS_MOST).text);
    if (!view->profile->centres->len && !spread->len)
        return explain_lack(view, error);
    report_heading(page);
    bool needs_supersteps = parts[CAUSES] || parts[FUNCTIONS] || parts[GRAPH] || parts[SHARES];
    if (needs_supersteps && !write_levels(page, view) && !(parts[SPREAD] && spread->len))
        return explain_lack(view, error);
    if ((spread->len || !needs_supersteps) &&
        begin_part(page, SPREAD, "CPU time over workers, in the whole run"))
        report_disparities(page, spread, reading_rows(TEXT_ROWS));
    if (begin_part(page, PAIRS, "Bytes between ranks"))
        report_pairs(page, pairs);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false,
                      (const GOptionEntry *[]){reading_file_entries, reading_format_entries,
                                               entries, reading_choice_entries, NULL});
    int count = 0;
    for (int i = 0; i < PARTS; i++)
        count += parts[i];
    if (count > 1 && reading.format != TABLE_TEXT)
        return command_misused(command, "CSV and JSON hold one table, so name one part");
    if (!(request.gap_ns >= 0 && request.latency_ns >= 0))
        return command_misused(command, "--gap and --latency take numbers from zero up");
    if (!count) {
        parts[FUNCTIONS] = true;
        parts[CAUSES] = parts[GRAPH] = parts[SPREAD] = reading.format == TABLE_TEXT;
    }
    return present_database(command, operands,
                            &(struct presenter){.depth = STORE_CONTEXTS,
                                                .takes_whole = true,
                                                .present = write_imbalance});
}

const struct command imbalance_command = {
    .name = "imbalance",
    .summary = "Find where ranks or threads have uneven work, and why",
    .details =
        "A superstep ends where workers wait for each other. Each cost's maximum, mean and\n"
        "minimum are taken within each superstep, and then summed. --function, --source and\n"
        "--module choose the supersteps that end under those functions.\n\n"
        "  dwell imbalance\n"
        "  dwell imbalance --cost h --by absolute-imbalance\n"
        "  dwell imbalance --shares --function solve\n",
    .run = run,
};
