#include <string.h>

#include "analysis/lines.h"
#include "base/text.h"
#include "cli/comparing.h"
#include "cli/present.h"
#include "toolchain/machine.h"
#include "viewer/viewer.h"

#define DEFAULT_PAGE "dwell.html"

static gboolean lacks_source;
static char *older;

static const GOptionEntry entries[] = {
    {"no-source", 0, 0, G_OPTION_ARG_NONE, &lacks_source, "Leave the text of the sources out",
     NULL},
    {"diff", 0, 0, G_OPTION_ARG_FILENAME, &older, "Compare with this older database", "DB"},
    {0},
};

static bool add_diff(Pack *pack, const struct view *view, GError **error)
{
    g_autoptr(Compared) compared =
        comparing_read((char *[]){older, (char *)view->path, NULL}, error);
    if (!compared)
        return false;
    g_autoptr(Diff) diff = diff_new(compared->profiles, compared->threads);
    viewer_add_diff(pack, diff);
    return true;
}

/* Only the machine that ran the program has its ceilings. */
static bool add_regions(Pack *pack, const struct view *view, GError **error)
{
    g_autoptr(GArray) rows = roofline_rank(view->profile, view->chosen, view->threads, 0);
    bool is_here = strcmp(profile_run(view->profile, 0)->host, g_get_host_name()) == 0;
    g_autoptr(Roofline) roofline =
        is_here ? roofline_new(view->profile, rows, machine_measure, error) : NULL;
    viewer_add_regions(pack, view->profile, rows, roofline);
    return roofline || !is_here;
}

/* What refers to the stored contexts comes before they are reshaped. */
static bool gather(Pack *pack, const struct view *view, GError **error)
{
    g_autofree bool *contexts = NULL;
    struct timeline timeline = present_timeline(view, &contexts);
    viewer_add_run(pack, view->profile);
    viewer_add_imbalance(pack, view->profile, view->chosen);
    if (!viewer_add_timeline(pack, &timeline,
                             reading.has_window || !patterns_are_empty(&reading.hidden), error) ||
        !add_regions(pack, view, error) || (older && !add_diff(pack, view, error)))
        return false;
    present_reshape(view->profile, STORE_WHOLE);
    lines_compute(view->profile);
    viewer_add_calls(pack, view->profile);
    viewer_add_sources(pack, view->profile, !lacks_source);
    return true;
}

static bool write_page(struct page *page, const struct view *view, GError **error)
{
    g_autoptr(Pack) pack = pack_new();
    if (!gather(pack, view, error) || !viewer_write(page->out, pack, error))
        return false;
    /* Closing it reports the failure. */
    if (fflush(page->out) != 0 || ferror(page->out))
        return true;
    int texts = lacks_source ? 0 : profile_count(view->profile, texts);
    if (texts)
        command_say(
            "wrote %s, with the text of %d source file%s in it; --no-source leaves that out",
            reading.output, texts, text_plural(texts));
    else
        command_say("wrote %s, with no source text", reading.output);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, entries, reading_inlined_entries,
                                 reading_hiding_entries, reading_window_entries, NULL});
    reading.output = reading.output ? reading.output : DEFAULT_PAGE;
    return present_database(
        command, operands,
        &(struct presenter){.depth = STORE_WHOLE, .takes_whole = true, .present = write_page});
}

const struct command html_command = {
    .name = "html",
    .summary = "Write a page with flame graphs, the timeline, source and more",
    .details =
        "The page is one file, " DEFAULT_PAGE " by default, and needs no server and no network.\n\n"
        "  dwell html && xdg-open " DEFAULT_PAGE "\n"
        "  dwell html --diff dwell.db.old --no-source -o change.html\n",
    .run = run,
};
