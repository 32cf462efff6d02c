#include "export/export.h"

#include <string.h>
#include <unistd.h>

#include "analysis/labels.h"
#include "analysis/lines.h"
#include "cli/present.h"
#include "export/gmon.h"

/* A drawing of the call graph leaves the rest out, unless the user chooses. */
#define DOT_LEAST_PERCENT 0.5
enum { DOT_FUNCTIONS = 80 };

static char *format;

static const GOptionEntry entries[] = {
    {"format", 0, 0, G_OPTION_ARG_STRING, &format,
     "chrome, speedscope, folded, svg, pprof, callgrind, dot or gmon", "FORMAT"},
    {0},
};

static bool write_chrome(struct page *page, const struct view *view, GError **error)
{
    g_autofree bool *contexts = NULL;
    struct timeline timeline = present_timeline(view, &contexts);
    return export_chrome(page->out, &timeline, view->threads, error);
}

static bool write_with_timeline(FILE *out, const struct view *view, const struct view *stored,
                                GError **error)
{
    g_autofree bool *contexts = NULL;
    struct timeline timeline = present_timeline(stored, &contexts);
    return export_speedscope(out, view->profile, view->chosen, &timeline, error);
}

/* The events are those of the contexts as they are stored. */
static bool write_speedscope(struct page *page, const struct view *view, GError **error)
{
    if (present_is_as_stored())
        return write_with_timeline(page->out, view, view, error);
    g_autoptr(Profile) whole = store_read(view->path, STORE_CONTEXTS, error);
    if (!whole)
        return false;
    if (whole->threads->len != view->profile->threads->len)
        return fail(error, "%s was replaced while it was being read; try again", view->path);
    g_autofree bool *chosen = filter_choose(whole, &reading.chosen);
    return write_with_timeline(page->out, view,
                               &(struct view){view->path, whole, chosen, view->threads}, error);
}

static GPtrArray *drawn_labels(const struct page *page)
{
    return reading.full_names ? g_ptr_array_ref(page->labels) : labels_for_boxes(page->labels);
}

static GArray *build_flames(const struct view *view, GError **error)
{
    struct tree tree;
    if (!present_tree(view, 0, &tree, error))
        return NULL;
    GArray *flames = flames_from_tree(&tree, reading.bottom_up);
    g_array_unref(tree.rows);
    return flames;
}

static bool write_folded(struct page *page, const struct view *view, GError **error)
{
    g_autoptr(GArray) flames = build_flames(view, error);
    if (flames)
        export_folded(page->out, view->profile, flames);
    return flames;
}

static bool write_flame_graph(struct page *page, const struct view *view, GError **error)
{
    g_autoptr(GArray) flames = build_flames(view, error);
    g_autofree char *title =
        g_strconcat(page_metric_name(page), " of ", profile_run(view->profile, 0)->command, NULL);
    g_autoptr(GPtrArray) labels = drawn_labels(page);
    if (flames && !flames_width(flames))
        return fail(error, "there is no %s to draw", page_metric_name(page));
    if (flames)
        export_flame_graph(page->out, view->profile, flames, labels, title);
    return flames;
}

static bool write_pprof(struct page *page, const struct view *view, GError **error)
{
    return export_pprof(page->out, view->profile, view->chosen, error);
}

static bool write_callgrind(struct page *page, const struct view *view,
                            G_GNUC_UNUSED GError **error)
{
    lines_compute(view->profile);
    export_callgrind(page->out, view->profile, view->chosen);
    return true;
}

static bool write_dot(struct page *page, const struct view *view, G_GNUC_UNUSED GError **error)
{
    bool is_told = reading.least_percent >= 0;
    double least = (is_told ? reading.least_percent : DOT_LEAST_PERCENT) / 100 *
                   (double)page->overall.leading_ns;
    g_autoptr(Pruned) graph =
        pruning_new(view->profile, view->chosen, least,
                    reading.top || is_told ? (guint)reading.top : DOT_FUNCTIONS);
    g_autoptr(GPtrArray) labels = drawn_labels(page);
    export_dot(page->out, view->profile, graph, labels);
    return true;
}

static bool write_gmon(struct page *page, const struct view *view, GError **error)
{
    const struct module *program = export_gmon_program(view->profile, view->chosen, error);
    g_autoptr(Gmon) gmon = program ? gmon_new(program->word_size, program->is_big_endian) : NULL;
    int64_t left_out_ns = 0;
    if (!gmon || !export_gmon_add(gmon, view->profile, program, &left_out_ns, error))
        return false;
    gmon_write(gmon, page->out);
    if (totals_percent(left_out_ns, page->overall.leading_ns) >= 1)
        command_say("a gmon.out holds only the code of %s, so %s (%.0f%%) is left out",
                    program->name, units_time((double)left_out_ns).text,
                    totals_percent(left_out_ns, page->overall.leading_ns));
    return true;
}

/* What a format is, and which options it can honour. */
enum trait { BINARY = 1, WINDOW = 2, METRIC = 4, TIME = 8, LIMITS = 16, SHAPE = 32, CHOICE = 64 };

static const struct exporter {
    const char *format;
    unsigned traits;
    struct presenter presenter;
} exporters[] = {
    {"chrome", CHOICE | WINDOW, {STORE_CONTEXTS, true, write_chrome}},
    {"speedscope", CHOICE | WINDOW | METRIC | TIME, {STORE_CONTEXTS, false, write_speedscope}},
    {"folded", CHOICE | METRIC | TIME | LIMITS | SHAPE, {STORE_CONTEXTS, false, write_folded}},
    {"svg", CHOICE | METRIC | TIME | LIMITS | SHAPE, {STORE_CONTEXTS, false, write_flame_graph}},
    {"pprof", CHOICE | BINARY | METRIC, {STORE_LINES, false, write_pprof}},
    {"callgrind", CHOICE | METRIC, {STORE_LINES, false, write_callgrind}},
    {"dot", CHOICE | METRIC | TIME | LIMITS, {STORE_SUMMARY, false, write_dot}},
    {"gmon", BINARY, {STORE_LINES, false, write_gmon}},
};

static int export_with(const struct command *command, GStrv operands,
                       const struct exporter *exporter)
{
    const struct {
        enum trait needed;
        bool is_given;
        const char *names;
    } options[] = {
        {WINDOW, reading.has_window, "--from or --to"},
        {METRIC, reading.metric || reading.unfolds_inlined, "--metric or --inlined"},
        {TIME, reading.has_leading, "--time"},
        {LIMITS, reading.top || reading.least_percent >= 0, "--top or --min"},
        {SHAPE, reading.bottom_up || reading.depth, "--bottom-up or --depth"},
        {CHOICE, !patterns_are_empty(&reading.chosen), "--function, --source or --module"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i].is_given && !(exporter->traits & options[i].needed))
            return command_misused(command, "the %s format has no use for %s", exporter->format,
                                   options[i].names);
    if ((exporter->traits & BINARY) && !reading.output && isatty(STDOUT_FILENO))
        return command_misused(command, "that format is not text, so name a file with -o");
    return present_database(command, operands, &exporter->presenter);
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false,
                      (const GOptionEntry *[]){reading_file_entries, entries, reading_task_entries,
                                               reading_metric_entries, reading_time_entries,
                                               reading_inlined_entries, reading_choice_entries,
                                               reading_hiding_entries, reading_tree_entries,
                                               reading_window_entries, NULL});
    for (size_t i = 0; format && i < G_N_ELEMENTS(exporters); i++)
        if (strcmp(format, exporters[i].format) == 0)
            return export_with(command, operands, &exporters[i]);
    return command_misused(command, "--format takes one of: %s", entries->description);
}

const struct command export_command = {
    .name = "export",
    .summary = "Write the profile in another tool's format",
    .details =
        "  dwell export --format chrome -o trace.json        # for ui.perfetto.dev\n"
        "  dwell export --format svg -o flames.svg\n"
        "  dwell export --format pprof -o profile.pb.gz && go tool pprof -top profile.pb.gz\n"
        "  dwell export --format callgrind -o callgrind.out && kcachegrind callgrind.out\n"
        "  dwell export --format dot | dot -Tpdf -o graph.pdf\n",
    .run = run,
};
