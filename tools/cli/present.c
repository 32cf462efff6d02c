#include "cli/present.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/inlined.h"
#include "analysis/lines.h"

struct showing {
    const struct presenter *presenter;
    struct view view;
    FILE *out;
    struct table *shared_table;
    guint parts;
    GError *error;
};

static bool selects_tasks(void)
{
    return reading.threads || reading.processes;
}

static bool changes_times(void)
{
    return reading.leading != TIME_CPU && reading.format == TABLE_TEXT;
}

static bool needs_contexts(void)
{
    return selects_tasks() || reading.split != SPLIT_NONE || changes_times() ||
           !patterns_are_empty(&reading.hidden);
}

bool present_is_as_stored(void)
{
    return !needs_contexts() && !reading.unfolds_inlined;
}

static void introduce_part(struct showing *showing, const Profile *part, int index)
{
    static const char *const titles[] = {[SPLIT_THREAD] = "thread_id",
                                         [SPLIT_PROCESS] = "process_id",
                                         [SPLIT_REPETITION] = "repetition"};
    if (showing->shared_table) {
        table_lead_with(showing->shared_table, titles[reading.split], index + 1);
        return;
    }
    const char *name = reading.split == SPLIT_THREAD    ? profile_thread(part, index)->name
                       : reading.split == SPLIT_PROCESS ? profile_process(part, index)->command
                                                        : profile_run(part, 0)->command;
    fprintf(showing->out, "%s==== %s %d: %s ====\n", showing->parts++ ? "\n" : "",
            split_names[reading.split], index + 1, name);
}

bool present_apply_metric(Profile *profile, const char *path, GError **error)
{
    int counter = reading.metric ? profile_find_counter(profile, reading.metric) : NONE;
    if (counter != NONE)
        totals_lead_with_counter(profile, counter);
    if (counter != NONE || !reading.metric)
        return true;
    g_autoptr(GString) names = g_string_new(profile->counters->len ? NULL : "none");
    for (int i = 0; i < profile_count(profile, counters); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", profile_counter(profile, i)->name);
    return fail(error, "%s has no counter '%s' (it has %s); record it with 'dwell run --counters'",
                path, reading.metric, names->str);
}

/* Inlined functions come first, so that they can be hidden. */
void present_reshape(Profile *profile, enum store_depth depth)
{
    if (depth >= STORE_LINES)
        lines_share(profile);
    if (reading.unfolds_inlined)
        inlined_unfold(profile);
    if (!patterns_are_empty(&reading.hidden)) {
        filter_hide(profile, &reading.hidden);
        lines_share(profile);
    }
    if (changes_times())
        totals_lead_with(profile, reading.leading);
}

static bool check_functions(const Profile *profile, const char *path, GError **error)
{
    g_autofree bool *chosen = filter_choose(profile, &reading.chosen);
    return patterns_are_empty(&reading.chosen) || memchr(chosen, true, profile->functions->len) ||
           fail(error,
                "no function in %s matches; a pattern must match the whole name or path, so "
                "put * around a part of one",
                path);
}

static void show(Profile *profile, int index, void *data)
{
    struct showing *showing = data;
    if (showing->error)
        return;
    if (!showing->presenter->takes_whole)
        present_reshape(profile, showing->presenter->depth);
    if (reading.unfolds_inlined && index == NONE &&
        !check_functions(profile, showing->view.path, &showing->error))
        return;
    if (index != NONE)
        introduce_part(showing, profile, index);
    g_autofree bool *chosen = filter_choose(profile, &reading.chosen);
    struct view view = {showing->view.path, profile, chosen, showing->view.threads};
    struct page page = page_open(showing->out, reading.format, profile, reading.full_names);
    page.shared_table = showing->shared_table;
    page.repetition = reading.split == SPLIT_REPETITION ? index : NONE;
    if (reading.has_leading && !showing->presenter->takes_whole) {
        page.leading = reading.leading;
        page.shows_waiting = reading.leading == TIME_BOTH;
    }
    showing->presenter->present(&page, &view, &showing->error);
    page_close(&page);
}

static bool check_choices(const struct view *view, GError **error)
{
    const Profile *profile = view->profile;
    bool has_task = memchr(view->threads, true, profile->threads->len);
    for (int i = 0; !reading.threads && i < profile_count(profile, processes); i++)
        has_task |= selection_has_process(profile, i, reading.processes);
    if (selects_tasks() && !has_task)
        return fail(error,
                    "no thread or process in %s matches; 'dwell tasks' lists their ids and names",
                    view->path);
    /* Inlined functions are not there yet. */
    return reading.unfolds_inlined || check_functions(profile, view->path, error);
}

static bool show_all(struct showing *showing, GError **error)
{
    bool is_divided =
        !showing->presenter->takes_whole && (selects_tasks() || reading.split != SPLIT_NONE);
    if (is_divided && !memchr(showing->view.threads, true, showing->view.profile->threads->len))
        return fail(error, "that process has no hooks, and so no profile; 'dwell tasks' shows "
                           "those that have threads");
    if (!(showing->out = output_open(reading.output, error)))
        return false;
    if (is_divided && reading.split != SPLIT_NONE && reading.format != TABLE_TEXT)
        showing->shared_table = table_begin(showing->out, reading.format);
    if (is_divided)
        selection_visit(showing->view.profile, showing->view.threads, reading.split, show, showing);
    else
        show(showing->view.profile, NONE, showing);
    if (showing->shared_table)
        table_end(showing->shared_table);
    if (showing->error)
        g_propagate_error(error, showing->error);
    return !showing->error && output_close(showing->out, reading.output, error);
}

int present_database(const struct command *command, GStrv operands,
                     const struct presenter *presenter)
{
    if (*operands)
        return command_misused(command,
                               "'%s' is no option: name a database with -i, or a function with -f",
                               *operands);
    if (reading.top < 0)
        return command_misused(command, "--top takes a number above zero, not %d", reading.top);
    if (reading.depth < 0)
        return command_misused(command, "--depth takes a number above zero, not %d", reading.depth);
    if (reading.metric && (reading.has_leading || presenter->takes_whole))
        return command_misused(
            command,
            "--metric takes the place of time, so it does not go with --time or with single calls");
    if (reading.unfolds_inlined && presenter->takes_whole && presenter->depth < STORE_LINES)
        return command_misused(command,
                               "--inlined is from samples, and the timeline has only real calls");
    enum store_depth depth = MAX(presenter->depth, needs_contexts() ? STORE_CONTEXTS : STORE_RUN);
    g_autoptr(GError) error = NULL;
    const char *path = reading_database(&error);
    g_autoptr(Profile) profile =
        path ? store_read(path, reading.unfolds_inlined ? MAX(depth, STORE_LINES) : depth, &error)
             : NULL;
    if (!profile || !present_apply_metric(profile, path, &error))
        return command_fail(error);
    g_autofree bool *threads = selection_threads(profile, reading.threads, reading.processes);
    struct showing showing = {.presenter = presenter,
                              .view = {.path = path, .profile = profile, .threads = threads}};
    return check_choices(&showing.view, &error) && show_all(&showing, &error) ? EXIT_SUCCESS
                                                                              : command_fail(error);
}

/* The slowest calls are those of the chosen functions themselves. */
static bool *choose_contexts(const struct view *view, const struct event_query *query)
{
    return filter_contexts(view->profile, view->threads, view->chosen, &reading.hidden,
                           !query->slowest);
}

bool present_load_events(const struct view *view, struct event_query query, GError **error)
{
    g_autofree bool *contexts = choose_contexts(view, &query);
    query.contexts = contexts;
    return store_read_events(view->path, view->profile, &query, error);
}

struct timeline present_timeline(const struct view *view, bool **contexts)
{
    struct timeline timeline = {view->path, view->profile, reading.window};
    timeline.query.contexts = *contexts = choose_contexts(view, &timeline.query);
    return timeline;
}

bool present_tree(const struct view *view, double usual_least_percent, struct tree *tree,
                  GError **error)
{
    enum ranking_key usual_key = reading.bottom_up ? RANK_SELF : RANK_TOTAL;
    *tree = tree_build(view->profile,
                       &(struct tree_request){.bottom_up = reading.bottom_up,
                                              .chosen = view->chosen,
                                              .key = reading.has_key ? reading.key : usual_key,
                                              .depth = (guint)reading.depth,
                                              .top = (guint)reading.top,
                                              .least_percent = reading.least_percent < 0
                                                                   ? usual_least_percent
                                                                   : reading.least_percent});
    if (!tree->is_too_large)
        return true;
    g_autoptr(GArray) rows = tree->rows;
    return fail(error,
                "the bottom-up tree of %s has over %s rows; choose a part with --depth, --min "
                "or --function",
                view->path, units_count(rows->len / 1000000 * 1000000).text);
}
