#include "cli/present.h"

/* Text is for reading, and leaves the smallest branches out; CSV and JSON have them all. */
#define TEXT_LEAST_PERCENT 0.5

static gboolean time_order;

static const GOptionEntry entries[] = {
    {"time-order", 't', 0, G_OPTION_ARG_NONE, &time_order,
     "Print the timeline: single calls and waits, in order", NULL},
    {0},
};

static bool write_timeline(struct page *page, const struct view *view, GError **error)
{
    if (!present_load_events(view, reading.window, error))
        return false;
    filter_events(view->profile, (guint)reading.depth, (guint)reading.top);
    report_introduce(page);
    report_events(page, false);
    return true;
}

static bool write_tree(struct page *page, const struct view *view, GError **error)
{
    struct tree tree;
    if (!present_tree(view, page->format == TABLE_TEXT ? TEXT_LEAST_PERCENT : 0, &tree, error))
        return false;
    report_introduce(page);
    report_tree(page, &tree, reading.bottom_up);
    g_array_unref(tree.rows);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, reading_format_entries, entries,
                                 reading_window_entries, reading_tree_entries, reading_task_entries,
                                 reading_metric_entries, reading_time_entries,
                                 reading_ranking_entries, reading_inlined_entries,
                                 reading_choice_entries, reading_hiding_entries, NULL});
    time_order |= reading.has_window;
    if (time_order && (reading.bottom_up || reading.has_key || reading.least_percent >= 0))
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
        "branches under each row. Patterns take * and ?, and may be repeated. In text, --min "
        "is " G_STRINGIFY(
            TEXT_LEAST_PERCENT) ".\n\n"
                                "  dwell tree --depth 4\n"
                                "  dwell tree --time-order --thread 2 --from 1s --to 1.01s\n"
                                "  dwell tree --bottom-up --function memcpy\n",
    .run = run,
};
