#include "report/diff.h"

#include <math.h>
#include <stdlib.h>

#include "cli/comparing.h"
#include "report/report.h"

enum { EXIT_REGRESSION = 3, TEXT_ROWS = 15, TEXT_PATHS = 8, LISTED_REGRESSIONS = 5 };
enum part { FUNCTIONS, PATHS, SCALING, PARTS };

static gboolean parts[PARTS];
static char *limit;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &reading.output, "Write to this file", "FILE"},
    {"flat", 'p', 0, G_OPTION_ARG_NONE, &parts[FUNCTIONS], "Print the changes by function", NULL},
    {"paths", 0, 0, G_OPTION_ARG_NONE, &parts[PATHS], "Print the changes by call path", NULL},
    {"scaling", 0, 0, G_OPTION_ARG_NONE, &parts[SCALING], "Print speed-up and efficiency", NULL},
    {"fail-over", 0, 0, G_OPTION_ARG_STRING, &limit,
     "Exit with 3 if the run or a function has grown by more than this", "PERCENT"},
    {0},
};

static bool has_several_sizes(const Compared *compared)
{
    int first = scaling_workers(*compared->profiles);
    for (int i = 1; i < compared->count; i++)
        if (scaling_workers(compared->profiles[i]) != first)
            return true;
    return false;
}

static bool choose_parts(const Compared *compared, GError **error)
{
    bool scales = has_several_sizes(compared), is_text = reading.format == TABLE_TEXT;
    if (compared->count > SIDES)
        parts[SCALING] = true;
    if (parts[SCALING] && !scales)
        return fail(
            error,
            "these runs all have %d as their number of threads or ranks; for scaling, run with "
            "several, and for changes, name two runs",
            scaling_workers(*compared->profiles));
    if (!parts[FUNCTIONS] && !parts[PATHS] && !parts[SCALING]) {
        parts[FUNCTIONS] = true;
        parts[PATHS] = is_text;
        parts[SCALING] = is_text && scales && !reading.metric && !reading.has_leading;
    }
    return true;
}

static bool write_scaling(const struct page *page, const Compared *compared, GError **error)
{
    g_autoptr(Scaling) scaling = scaling_new(compared->profiles, compared->count);
    g_autofree bool *chosen = comparing_choose(compared, scaling->matching, error);
    if (!chosen)
        return false;
    g_autoptr(GPtrArray) labels =
        matching_labels(scaling->matching, reading.full_names || page->format != TABLE_TEXT);
    report_title(page, "Scaling");
    report_scaling(page, scaling, compared->paths, labels, chosen, reading_rows(TEXT_ROWS));
    return true;
}

static void write_rows(const struct page *page, const Diff *diff, const GArray *rows,
                       const bool *chosen, const GPtrArray *labels)
{
    g_autoptr(GArray) indices = diff_rank(rows, chosen);
    g_array_set_size(indices,
                     MIN(indices->len, reading_rows(rows == diff->paths ? TEXT_PATHS : TEXT_ROWS)));
    report_title(page,
                 rows == diff->paths
                     ? "The same, by call path"
                     : "Each function's own part, and the changes in its total and its calls");
    report_diff_rows(page, diff, rows, indices, labels);
}

static bool complain(const struct page *page, const char *what, struct difference difference,
                     double percent)
{
    if (!diff_is_regression(difference, percent))
        return false;
    g_autofree char *growth = report_growth(page, difference);
    command_say("%s has grown by more than %g%%: %s", what, percent, growth);
    return true;
}

/* Where functions are chosen, only they are judged. */
static bool has_regressed(const struct page *page, const Diff *diff, const bool *chosen,
                          const GPtrArray *labels, double percent)
{
    fflush(page->out);
    g_autoptr(GArray) keys = diff_regressions(diff, chosen, percent);
    for (guint i = 0; i < MIN(keys->len, LISTED_REGRESSIONS); i++) {
        int key = g_array_index(keys, int, i);
        complain(page, labels->pdata[key], diff_row_at(diff->functions, key)->total, percent);
    }
    if (!patterns_are_empty(&reading.chosen))
        return keys->len;
    bool has_grown = complain(page, "the whole run", diff->whole.self, percent);
    return (!reading.metric && complain(NULL, "the wall time", diff->wall, percent)) || has_grown ||
           keys->len;
}

static bool write_changes(const struct page *page, const Compared *compared, double percent,
                          bool *fails, GError **error)
{
    g_autoptr(Diff) diff = diff_new(compared->profiles, compared->threads);
    g_autofree bool *chosen = comparing_choose(compared, diff->matching, error);
    if (!chosen)
        return false;
    g_autoptr(GPtrArray) labels =
        matching_labels(diff->matching, reading.full_names || page->format != TABLE_TEXT);
    if (page->format == TABLE_TEXT) {
        fputc('\n', page->out);
        report_diff_sums(page, diff);
    }
    g_autofree bool *listed = g_memdup2(chosen, diff->functions->len + 1);
    for (int key = 0; patterns_are_empty(&reading.chosen) && key < (int)diff->functions->len; key++)
        listed[key] &= profile_is_listed(diff_function(diff, key));
    if (parts[FUNCTIONS])
        write_rows(page, diff, diff->functions, listed, labels);
    if (parts[PATHS])
        write_rows(page, diff, diff->paths, chosen, labels);
    if (page->format == TABLE_TEXT && MIN(diff->repetitions[OLD], diff->repetitions[NEW]) == 1)
        fputs("\nThe noise of a single run is assumed. 'dwell run --repeat 5' measures it.\n",
              page->out);
    int64_t before = profile_status(diff->profiles[OLD]), now = profile_status(diff->profiles[NEW]);
    if (limit && now > 0 && now != before)
        return fail(error, "the new run ended with status %" G_GINT64_FORMAT ", and so cannot pass",
                    now);
    *fails = limit && has_regressed(page, diff, chosen, labels, percent);
    return true;
}

static bool write_comparison(const Compared *compared, double percent, bool *fails, GError **error)
{
    FILE *out = choose_parts(compared, error) ? output_open(reading.output, error) : NULL;
    if (!out)
        return false;
    for (int i = 0; reading.format == TABLE_TEXT && i < compared->count; i++)
        report_origin(out,
                      compared->count > SIDES ? "Run"
                      : i == OLD              ? "Old"
                                              : "New",
                      compared->paths[i], compared->profiles[i],
                      i ? compared->profiles[i - 1] : NULL);
    struct page page = page_open(out, reading.format, compared->profiles[NEW], false);
    page.leading = reading.leading;
    bool is_written = (!parts[SCALING] || write_scaling(&page, compared, error)) &&
                      (!(parts[FUNCTIONS] || parts[PATHS] || limit) ||
                       write_changes(&page, compared, percent, fails, error));
    page_close(&page);
    return is_written && output_close(out, reading.output, error);
}

/* Returns what is wrong, or null. */
static const char *check_options(guint runs, double *percent)
{
    char *end = NULL;
    *percent = limit ? g_ascii_strtod(limit, &end) : 0;
    if (limit && (end == limit || end[*end == '%'] || !(*percent >= 0)))
        return "--fail-over takes a percentage from zero up";
    if (reading.top < 0)
        return "--top takes a number above zero";
    if (reading.format != TABLE_TEXT && parts[FUNCTIONS] + parts[PATHS] + parts[SCALING] > 1)
        return "CSV and JSON hold one table, so name one part";
    if (runs > SIDES && (parts[FUNCTIONS] || parts[PATHS] || limit))
        return "changes are between two runs; more show only their scaling";
    if ((runs > SIDES || parts[SCALING]) &&
        (reading.metric || reading.has_leading || reading.threads || reading.processes))
        return "scaling is in elapsed time, and of all threads";
    return reading.metric && reading.has_leading ? "--metric takes the place of --time" : NULL;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){entries, reading_format_entries, reading_task_entries,
                                 reading_metric_entries, reading_time_entries,
                                 reading_choice_entries, reading_hiding_entries, NULL});
    double percent;
    const char *fault = check_options(g_strv_length(operands), &percent);
    if (fault)
        return command_misused(command, "%s", fault);
    g_autoptr(GError) error = NULL;
    g_autoptr(Compared) compared = comparing_read(operands, &error);
    bool fails = false;
    if (!compared || !write_comparison(compared, percent, &fails, &error))
        return command_fail(error);
    return fails ? EXIT_REGRESSION : EXIT_SUCCESS;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "[OLD [NEW...]]",
    .summary = "Compare runs: what got slower, and what stops scaling",
    .details =
        "The operands are databases. By default they are the last two runs. A change that another\n"
        "run of the same program could show is marked as noise.\n\n"
        "  dwell diff\n"
        "  dwell diff --fail-over 10 baseline.db dwell.db\n"
        "  dwell diff one.db two.db four.db\n",
    .run = run,
};
