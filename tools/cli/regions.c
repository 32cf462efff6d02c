#include "report/regions.h"

#include <string.h>

#include "cli/present.h"
#include "export/roofline.h"
#include "toolchain/machine.h"

#define DEFAULT_DRAWING "roofline.svg"

enum { MOST_THREADS_IN_TEXT = 16 };

static gboolean has_roofline;
static char *drawing;

static const GOptionEntry entries[] = {
    {"roofline", 'r', 0, G_OPTION_ARG_NONE, &has_roofline,
     "Measure this machine, and place each region under its roof", NULL},
    {"svg", 0, 0, G_OPTION_ARG_FILENAME, &drawing,
     "The same, and draw it in this file, not " DEFAULT_DRAWING, "FILE"},
    {"region", 'f', 0, G_OPTION_ARG_FILENAME_ARRAY, &reading.chosen.names,
     "Show regions with this name", "PATTERN"},
    {"top", 'n', 0, G_OPTION_ARG_INT, &reading.top, "Show only the N longest", "N"},
    {0},
};

static bool draw(const Profile *profile, const Roofline *roofline, GError **error)
{
    const char *path = drawing ? drawing : DEFAULT_DRAWING;
    FILE *out = output_open(path, error);
    if (!out)
        return false;
    export_roofline(out, profile, roofline);
    if (!output_close(out, path, error))
        return false;
    command_say("drew the roofline in %s", path);
    return true;
}

static bool write_roofline(const struct page *page, const struct view *view, const GArray *rows,
                           GError **error)
{
    g_autoptr(Roofline) roofline = roofline_new(view->profile, rows, machine_measure, error);
    if (!roofline)
        return false;
    if (!roofline->placings->len)
        return fail(error,
                    "no region in %s has flops and bytes; declare them with dwell_region_work, or "
                    "count them with 'dwell run --counters flops,memory'",
                    view->path);
    const char *host = profile_run(view->profile, 0)->host;
    if (strcmp(host, g_get_host_name()) != 0)
        command_say("the program ran on %s, and the ceilings are those of %s", host,
                    g_get_host_name());
    report_introduce(page);
    report_roofline(page, roofline);
    fflush(page->out);
    return draw(view->profile, roofline, error);
}

static int count_threads(const Profile *profile)
{
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < profile_count(profile, regions); i++)
        g_hash_table_add(threads, GINT_TO_POINTER(profile_region(profile, i)->thread));
    return (int)g_hash_table_size(threads) - 1;
}

static bool write_regions(struct page *page, const struct view *view, GError **error)
{
    const Profile *profile = view->profile;
    if (!profile->regions->len)
        return fail(error,
                    "%s has no regions; mark some with dwell_region_begin and dwell_region_end, "
                    "or with LIKWID's markers",
                    view->path);
    bool leaves_out = page->format == TABLE_TEXT && !reading.threads && !reading.processes &&
                      count_threads(profile) > MOST_THREADS_IN_TEXT;
    g_autoptr(GArray) rows =
        roofline_rank(profile, view->chosen, leaves_out ? NULL : view->threads, (guint)reading.top);
    if (has_roofline || drawing)
        return write_roofline(page, view, rows, error);
    report_introduce(page);
    report_regions(page, rows);
    if (leaves_out)
        fputs("\n--thread '*' lists each thread.\n", page->out);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false,
                      (const GOptionEntry *[]){reading_file_entries, reading_format_entries,
                                               entries, reading_task_entries, NULL});
    return present_database(
        command, operands,
        &(struct presenter){.depth = STORE_SUMMARY, .takes_whole = true, .present = write_regions});
}

const struct command regions_command = {
    .name = "regions",
    .summary = "Print the marked regions, with GFLOP/s, GB/s and the roofline",
    .details =
        "Rates for all threads are over the time during which any of them was in the region.\n"
        "--thread and --process choose the threads that are listed under it.\n\n"
        "  dwell regions\n"
        "  dwell regions --roofline\n",
    .run = run,
};
