#include "cli/reading.h"
#include "report/report.h"

/* Text is for reading, and leaves the smallest branches out; CSV and JSON have them all. */
#define TEXT_LEAST_PERCENT 0.5

static gboolean bottom_up;
static int depth;
static double least_percent = -1;

static const GOptionEntry entries[] = {
    {"bottom-up", 'b', 0, G_OPTION_ARG_NONE, &bottom_up,
     "Start where time is spent, and go up to the callers", NULL},
    {"depth", 'd', 0, G_OPTION_ARG_INT, &depth, "Show only N levels", "N"},
    {"min", 0, 0, G_OPTION_ARG_DOUBLE, &least_percent,
     "Leave out branches below this share (in text, " G_STRINGIFY(TEXT_LEAST_PERCENT) ")",
     "PERCENT"},
    {0},
};

static void write_tree(const struct page *page, const bool *chosen)
{
    struct tree_request request = {.bottom_up = bottom_up,
                                   .chosen = chosen,
                                   .key = bottom_up ? RANK_SELF : RANK_TOTAL,
                                   .depth = (guint)depth,
                                   .top = (guint)reading.top,
                                   .least_percent = least_percent};
    if (reading.has_key)
        request.key = reading.key;
    if (least_percent < 0 && page->format == TABLE_TEXT)
        request.least_percent = TEXT_LEAST_PERCENT;
    struct tree tree = tree_build(page->profile, &request);
    if (page->format == TABLE_TEXT) {
        report_heading(page);
        fputc('\n', page->out);
    }
    report_tree(page, &tree, bottom_up);
    g_array_unref(tree.rows);
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, entries, reading_filter_entries, NULL});
    if (depth < 0)
        return command_misused(command, "--depth takes a number above zero, not %d", depth);
    return reading_present(command, operands, STORE_WHOLE, write_tree);
}

const struct command tree_command = {
    .name = "tree",
    .summary = "Print the calling contexts, top-down or bottom-up",
    .details =
        "--function, --source and --module choose where the tree starts, and --top limits the\n"
        "branches under each row. Patterns take * and ?, and may be repeated.\n\n"
        "  dwell tree --depth 4\n"
        "  dwell tree --bottom-up --function memcpy\n",
    .run = run,
};
