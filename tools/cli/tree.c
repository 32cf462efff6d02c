#include <string.h>

#include "base/units.h"
#include "cli/present.h"

/* Text is for reading, and leaves the smallest branches out; CSV and JSON have them all. */
#define TEXT_LEAST_PERCENT 0.5

static gboolean bottom_up, time_order;
static struct event_query window = {.to_ns = INT64_MAX};
static int depth;
static double least_percent = -1;

static gboolean set_instant(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                            GError **error)
{
    int64_t *instant = strcmp(option, "--from") == 0 ? &window.from_ns : &window.to_ns;
    time_order = TRUE;
    if (units_parse_time(value, instant))
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s takes a time such as 1.5s, 20ms or 300us, not '%s'", option, value);
    return FALSE;
}

static const GOptionEntry entries[] = {
    {"time-order", 't', 0, G_OPTION_ARG_NONE, &time_order,
     "Print the timeline: single calls and waits, in order", NULL},
    {"from", 0, 0, G_OPTION_ARG_CALLBACK, set_instant, "Only the timeline from here on", "TIME"},
    {"to", 0, 0, G_OPTION_ARG_CALLBACK, set_instant, "Only the timeline up to here", "TIME"},
    {"bottom-up", 'b', 0, G_OPTION_ARG_NONE, &bottom_up,
     "Start where time is spent, and go up to the callers", NULL},
    {"depth", 'd', 0, G_OPTION_ARG_INT, &depth, "Show only N levels", "N"},
    {"min", 0, 0, G_OPTION_ARG_DOUBLE, &least_percent,
     "Leave out branches below this share (in text, " G_STRINGIFY(TEXT_LEAST_PERCENT) ")",
     "PERCENT"},
    {0},
};

static bool write_timeline(struct page *page, const struct view *view, GError **error)
{
    if (!present_load_events(view, window, error))
        return false;
    filter_events(view->profile, (guint)depth, (guint)reading.top);
    report_introduce(page);
    report_events(page, false);
    return true;
}

static bool write_tree(struct page *page, const struct view *view, GError **error)
{
    struct tree_request request = {.bottom_up = bottom_up,
                                   .chosen = view->chosen,
                                   .key = bottom_up ? RANK_SELF : RANK_TOTAL,
                                   .depth = (guint)depth,
                                   .top = (guint)reading.top,
                                   .least_percent = least_percent};
    if (reading.has_key)
        request.key = reading.key;
    if (least_percent < 0 && page->format == TABLE_TEXT)
        request.least_percent = TEXT_LEAST_PERCENT;
    struct tree tree = tree_build(page->profile, &request);
    g_autoptr(GArray) rows = tree.rows;
    if (tree.is_too_large)
        return fail(error,
                    "the bottom-up tree of %s has over %s rows; choose a part with --depth, --min "
                    "or --function",
                    view->path, units_count(rows->len / 1000000 * 1000000).text);
    report_introduce(page);
    report_tree(page, &tree, bottom_up);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, reading_format_entries, entries,
                                 reading_task_entries, reading_metric_entries, reading_time_entries,
                                 reading_ranking_entries, reading_choice_entries,
                                 reading_hiding_entries, NULL});
    if (depth < 0)
        return command_misused(command, "--depth takes a number above zero, not %d", depth);
    if (time_order && (bottom_up || reading.has_key || least_percent >= 0))
        return command_misused(
            command,
            "the timeline is in time order, so --bottom-up, --sort and --min do not apply");
    struct presenter presenter = {.depth = STORE_CONTEXTS,
                                  .takes_whole = time_order,
                                  .present = time_order ? write_timeline : write_tree};
    return present_database(command, operands, &presenter);
}

const struct command tree_command = {
    .name = "tree",
    .summary = "Print the calling contexts, top-down or bottom-up",
    .details =
        "--function, --source and --module choose where the tree starts, and --top limits the\n"
        "branches under each row. Patterns take * and ?, and may be repeated.\n\n"
        "  dwell tree --depth 4\n"
        "  dwell tree --time-order --thread 2 --from 1s --to 1.01s\n"
        "  dwell tree --bottom-up --function memcpy\n",
    .run = run,
};
