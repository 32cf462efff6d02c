#include "report/annotate.h"

#include <string.h>

#include "analysis/inlined.h"
#include "cli/present.h"
#include "import/symbols/disassemble.h"

/* Where nothing is named, text leaves the coldest functions out. */
#define TEXT_LEAST_PERCENT 1

static gboolean shows_code, shows_all;
static double least_percent = -1;
static GStrv named;

static const GOptionEntry entries[] = {
    {"asm", 0, 0, G_OPTION_ARG_NONE, &shows_code,
     "Show machine code, with time on each instruction", NULL},
    {"all", 'a', 0, G_OPTION_ARG_NONE, &shows_all, "Do not fold cold stretches", NULL},
    {"min", 0, 0, G_OPTION_ARG_DOUBLE, &least_percent,
     "Leave out functions below this share (if none is named, " G_STRINGIFY(TEXT_LEAST_PERCENT) ")",
     "PERCENT"},
    {0},
};

/* What is to be shown. */
struct choice {
    bool *functions;
    bool *sources;
};

static bool add_matches(bool *sum, bool *more, const bool *allowed, guint count)
{
    bool has_any = false;
    for (guint i = 0; i < count; i++) {
        bool is_match = more[i] && (!allowed || allowed[i]);
        sum[i] |= is_match;
        has_any |= is_match;
    }
    g_free(more);
    return has_any;
}

/* A file's machine code is that of its functions, and an inlined function's that of its hosts. */
static bool choose_named(const struct view *view, char *name, const struct choice *choice,
                         GError **error)
{
    const Profile *profile = view->profile;
    char *names[] = {name, NULL};
    if (add_matches(choice->functions, filter_choose(profile, &(struct patterns){.names = names}),
                    view->chosen, profile->functions->len) ||
        (shows_code && add_matches(choice->functions, filter_hosts(profile, names), view->chosen,
                                   profile->functions->len)))
        return true;
    g_autofree char *absolute = g_canonicalize_filename(name, NULL);
    char *paths[] = {g_file_test(name, G_FILE_TEST_IS_REGULAR) ? absolute : name, NULL};
    for (int i = 0; i < 2; i++, *paths = name)
        if (shows_code ? add_matches(choice->functions,
                                     filter_choose(profile, &(struct patterns){.sources = paths}),
                                     view->chosen, profile->functions->len)
                       : add_matches(choice->sources, filter_sources(profile, paths), NULL,
                                     profile->sources->len))
            return true;
    return reading.split != SPLIT_NONE ||
           fail(error,
                "%s has no function or source file '%s' that ran; 'dwell report --flat --inlined' "
                "lists the functions, and * matches any part of a name",
                view->path, name);
}

static GArray *list_chosen(const bool *chosen, guint count)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)count; i++)
        if (chosen[i])
            g_array_append_val(indices, i);
    return indices;
}

static GArray *limit(GArray *functions)
{
    return reading.top ? g_array_set_size(functions, MIN(functions->len, (guint)reading.top))
                       : functions;
}

static bool write_code(const struct page *page, const struct choice *choice, double least_ns,
                       GError **error)
{
    const Profile *profile = page->profile;
    g_autoptr(Instructions) instructions = instructions_new(profile);
    g_autoptr(GArray) functions =
        limit(instructions_rank(instructions, choice->functions, least_ns));
    for (guint i = 0; i < functions->len; i++) {
        const struct function *function =
            profile_function(profile, g_array_index(functions, int, i));
        if (!disassemble_knows(profile_module(profile, function->module)->machine))
            return fail(error,
                        "%s is for a processor that this dwell's libopcodes cannot disassemble; "
                        "leave out --asm, or use a dwell on that processor",
                        function->name);
    }
    report_heading(page);
    report_assembly(page, instructions, functions, disassemble, !shows_all);
    return true;
}

static void write_source(const struct page *page, const struct choice *choice, double least_ns)
{
    const Profile *profile = page->profile;
    g_autoptr(Annotation) annotation = annotation_new(profile);
    g_autoptr(GArray) functions = limit(annotation_rank(annotation, choice->functions, least_ns));
    g_autoptr(GArray) sources = list_chosen(choice->sources, profile->sources->len);
    report_heading(page);
    report_annotated(page, annotation, functions, sources, !shows_all);
    if (page->format != TABLE_TEXT || !profile_count(profile, line_counts))
        return;
    for (guint i = 0; i < functions->len; i++)
        if (profile_function(profile, g_array_index(functions, int, i))->source != NONE)
            choice->sources[profile_function(profile, g_array_index(functions, int, i))->source] =
                true;
    g_autofree bool *all = filter_sources(profile, reading.chosen.sources);
    report_title(page, "Coverage");
    report_coverage(page, *named ? choice->sources : all);
}

static bool write_annotated(struct page *page, const struct view *view, GError **error)
{
    const Profile *profile = view->profile;
    g_autofree bool *functions = g_new0(bool, profile->functions->len + 1);
    g_autofree bool *sources = g_new0(bool, profile->sources->len + 1);
    struct choice choice = {functions, sources};
    if (!*named)
        memcpy(functions, view->chosen, profile->functions->len);
    for (char **name = named; *name; name++)
        if (!choose_named(view, *name, &choice, error))
            return false;
    bool leaves_out = !*named && patterns_are_empty(&reading.chosen) && !reading.top &&
                      page->format == TABLE_TEXT;
    double percent = least_percent >= 0 ? least_percent : leaves_out * TEXT_LEAST_PERCENT;
    double least_ns = percent / 100 * (double)page->overall.leading_ns;
    if (shows_code)
        return write_code(page, &choice, least_ns, error);
    write_source(page, &choice, least_ns);
    return true;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, reading_format_entries, entries,
                                 reading_task_entries, reading_metric_entries,
                                 reading_choice_entries, NULL});
    named = operands;
    reading.unfolds_inlined = !shows_code;
    return present_database(command, (char *[]){NULL},
                            &(struct presenter){.depth = STORE_WHOLE, .present = write_annotated});
}

const struct command annotate_command = {
    .name = "annotate",
    .operands = "[FUNCTION|FILE...]",
    .summary = "Print source or machine code, with time on each line",
    .details = "The hottest function comes first. If the program was also built with --coverage, "
               "lines have\n"
               "their counts and branches, and ##### if they never ran. Names take * and ?.\n\n"
               "  dwell annotate\n"
               "  dwell annotate solver.c\n"
               "  dwell annotate --asm saxpy\n",
    .run = run,
};
