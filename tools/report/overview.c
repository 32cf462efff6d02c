/* What reports say about the run as a whole. */
#include "analysis/filter.h"
#include "base/text.h"
#include "base/units.h"
#include "report/report.h"

enum { HOTTEST = 5, LARGE_OVERHEAD_PERCENT = 25, LARGE_OVERHEAD_NS = 5000000 };

static void write_notes(const struct page *page)
{
    const Profile *profile = page->profile;
    const struct run *run = profile_run(profile, 0);
    for (int i = 0; i < profile_count(profile, notes); i++)
        fprintf(page->out, "Note: %s\n", profile_note(profile, i)->text);
    if (totals_percent(run->entry_only_calls, run->calls) >= 1)
        fputs("Note: -pg alone has no exit hook, so no call's duration was measured. Counts are "
              "exact;\n"
              "      times are sampled. A tail call may be shown under its caller's caller, and a "
              "call that\n"
              "      had just returned may gain or lose a wait, or be marked unfinished.\n",
              page->out);
}

void report_sums(const struct page *page)
{
    int threads = page->overall.threads, processes = page->overall.processes;
    int64_t calls = page->overall.calls;
    fprintf(page->out, "%s CPU time and %s waiting in %s call%s",
            units_time((double)page->overall.time.cpu_ns).text,
            units_time((double)page->overall.time.wait_ns).text, units_count(calls).text,
            text_plural(calls));
    if (threads > 1)
        fprintf(page->out, ", %d threads", threads);
    if (processes > 1)
        fprintf(page->out, ", %d processes", processes);
    if (profile_count(page->profile, repetitions) > 1 && page->repetition == NONE)
        fprintf(page->out, ", over %d repetitions", profile_count(page->profile, repetitions));
    for (int i = 0; i < profile_count(page->profile, counters); i++)
        fprintf(page->out, "%s%s %s", i ? ", " : "\n",
                units_events((double)page->overall.time.counts[i]).text,
                profile_counter(page->profile, i)->name);
    if (profile_count(page->profile, runs) &&
        profile_run(page->profile, 0)->has_estimated_callers) {
        fputc('\n', page->out);
        return;
    }
    fprintf(page->out, "\ndwell's own %s (%.0f%% of the CPU time used) is left out\n",
            units_time((double)page->overall.overhead_ns).text,
            totals_overhead_percent(page->overall));
}

char *report_date(const Profile *profile)
{
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_local(profile_run(profile, 0)->started_unix_ns / 1000000000);
    return start ? g_date_time_format(start, "%F %T") : g_strdup("an unknown time");
}

void report_heading(const struct page *page)
{
    if (page->format != TABLE_TEXT)
        return;
    const struct run *run = profile_run(page->profile, 0);
    g_autofree char *date = report_date(page->profile);
    if (run->has_estimated_callers)
        fprintf(page->out, "Profile of %s, written %s\n", run->command, date);
    else
        fprintf(
            page->out, "Profile of %s, started %s, %s wall time\n", run->command, date,
            units_time((double)(page->repetition == NONE
                                    ? run->wall_ns
                                    : profile_repetition(page->profile, page->repetition)->wall_ns))
                .text);
    report_sums(page);
    if (page->profile->metric)
        fprintf(page->out, "Self and total figures are %s.\n", page_metric_name(page));
    if (page->leading != TIME_CPU)
        fprintf(page->out, "Self and total times are %s.\n",
                page->leading == TIME_WAIT ? "waiting" : "CPU time and waiting together");
    write_notes(page);
}

void report_introduce(const struct page *page)
{
    report_heading(page);
    if (page->format == TABLE_TEXT)
        fputc('\n', page->out);
}

void report_title(const struct page *page, const char *title)
{
    if (page->format == TABLE_TEXT)
        fprintf(page->out, "\n%s\n\n", title);
}

static void write_resources(const struct page *page)
{
    const struct run *run = profile_run(page->profile, 0);
    fprintf(page->out, "%s wall", units_time((double)run->wall_ns).text);
    if (run->user_ns != UNKNOWN)
        fprintf(page->out, ", %s user, %s system, %s peak memory, %s minor and %s major faults",
                units_time((double)run->user_ns).text, units_time((double)run->system_ns).text,
                units_bytes((double)run->peak_bytes).text, units_count(run->minor_faults).text,
                units_count(run->major_faults).text);
    fputc('\n', page->out);
}

static void write_advice(const struct page *page)
{
    const struct run *run = profile_run(page->profile, 0);
    if (totals_overhead_percent(page->overall) < LARGE_OVERHEAD_PERCENT ||
        page->overall.overhead_ns < LARGE_OVERHEAD_NS ||
        totals_percent(run->hand_picked_calls, run->calls) < 50)
        return;
    if (run->inlined_calls)
        fprintf(page->out,
                "%.0f%% of the calls were to inlined functions, whose hooks distort the profile.\n",
                totals_percent(run->inlined_calls, run->calls));
    fputs("For cheaper hooks, build with 'dwell compile CC ...', without -pg, "
          "-finstrument-functions\n"
          "or --all-calls.\n",
          page->out);
}

void report_summary(const struct page *page)
{
    write_resources(page);
    report_sums(page);
    fputc('\n', page->out);
    g_autofree bool *chosen = filter_choose(page->profile, &(struct patterns){0});
    g_autoptr(GArray) hottest = ranking_of(page->profile, chosen, RANK_SELF, HOTTEST);
    report_flat(page, hottest);
    fputc('\n', page->out);
    write_notes(page);
    write_advice(page);
    if (profile_count(page->profile, regions))
        fputs("'dwell regions' shows the regions that it marked.\n", page->out);
    if (profile_count(page->profile, balances))
        fputs("'dwell imbalance' shows how evenly its workers were loaded.\n", page->out);
}

static void write_run_json(const struct page *page)
{
    const struct run *run = profile_run(page->profile, 0);
    struct table *table = table_begin(page->out, TABLE_JSON);
    figures_add_columns(table,
                        (const char *[]){"command", "started_unix_ns", "wall_ns", "cpu_ns",
                                         "wait_ns", "overhead_ns", "calls", NULL},
                        0);
    table_add(table, cell_text(run->command));
    const int64_t figures[] = {run->started_unix_ns,      run->wall_ns,
                               page->overall.time.cpu_ns, page->overall.time.wait_ns,
                               page->overall.overhead_ns, page->overall.calls};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_add(table, cell_integer(figures[i]));
    table_end(table);
}

static void write_notes_json(const struct page *page)
{
    struct table *table = table_begin(page->out, TABLE_JSON);
    table_add_column(table, "text", false);
    for (int i = 0; i < profile_count(page->profile, notes); i++)
        table_add(table, cell_text(profile_note(page->profile, i)->text));
    table_end(table);
}

void report_whole_json(const struct page *page, const GArray *flat, const GArray *graph)
{
    fputs("{\"run\": ", page->out);
    write_run_json(page);
    fputs(", \"notes\": ", page->out);
    write_notes_json(page);
    fputs(", \"flat\": ", page->out);
    report_flat(page, flat);
    fputs(", \"arcs\": ", page->out);
    report_graph(page, graph);
    fputs("}\n", page->out);
}
