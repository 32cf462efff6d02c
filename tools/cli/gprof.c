#include <errno.h>
#include <stdlib.h>

#include "cli/gprof_input.h"
#include "cli/reading.h"

#define SUM_NAME "gmon.sum"
#define ANNOTATED_SUFFIX "-ann"

struct job {
    const GprofOptions *options;
    const GprofInput *input;
    struct gprof_page page;
    int status;
};

/* The file that is replaced is often one of those that were read. */
static bool write_sum(const Gmon *gmon, GError **error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    gmon_write(gmon, out);
    fclose(out);
    bool is_written = g_file_set_contents(SUM_NAME, bytes, (gssize)size, error);
    free(bytes);
    return is_written;
}

static bool write_own_file(const struct job *job, const Flow *flow, const GArray *entries,
                           const Document *document, GError **error)
{
    g_autofree char *name =
        g_path_get_basename(classic_entry(flow->classic, *(const int *)entries->data)->file);
    g_autofree char *path = g_strconcat(name, ANNOTATED_SUFFIX, NULL);
    struct gprof_page page = {.out = fopen(path, "we"), .style = job->page.style};
    if (page.out)
        gprof_source(&page, flow, entries, document, false);
    return (page.out && fclose(page.out) == 0) ||
           fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static void write_sources(struct job *job, const Flow *flow)
{
    g_autofree guint8 *verdicts = symspec_judge(flow->classic, job->options->specs, SYMSPEC_SOURCE);
    g_autoptr(GPtrArray) files = gprof_sources(&job->page, flow, verdicts);
    if (!files->len)
        command_say("there is no source to annotate; compile with -g, or name a function that ran");
    for (guint i = 0, written = 0; i < files->len; i++) {
        const GArray *entries = files->pdata[i];
        g_autoptr(GError) error = NULL;
        g_autoptr(Document) document = gprof_input_source(
            job->input, job->options,
            classic_entry(flow->classic, *(const int *)entries->data)->file, &error);
        if (!document) {
            command_say("%s", error->message);
        } else if (!job->options->separates_files) {
            fputs(written++ ? "\n" : "", job->page.out);
            gprof_source(&job->page, flow, entries, document, true);
        } else if (!write_own_file(job, flow, entries, document, &error)) {
            job->status = command_fail(error);
        }
    }
}

/* dwell's arcs are between functions, so its graph has nothing to gain from lines. */
static bool write_graph(struct job *job, const Flow *flow, GError **error)
{
    if (!flow->classic->is_by_line || job->input->has_gmon_files) {
        gprof_graph(&job->page, flow);
        return true;
    }
    g_autoptr(Classic) functions = gprof_input_classic(job->input, job->options, false, error);
    g_autoptr(Flow) whole = functions ? flow_new(functions, job->options->specs) : NULL;
    if (whole)
        gprof_graph(&job->page, whole);
    return whole;
}

static int choose_sections(const GprofOptions *options, const Classic *classic, GError **error)
{
    int possible = (classic->has_times ? GPROF_FLAT : 0) | (classic->has_arcs ? GPROF_GRAPH : 0);
    int sections = options->sections ? options->sections : possible & ~options->named_sections;
    int lacking = (possible ? sections : GPROF_FLAT) & ~possible & (GPROF_FLAT | GPROF_GRAPH);
    if (lacking)
        error_set(error,
                  "the profile has no %s; compile and link the program with -pg, and run it again",
                  lacking & GPROF_FLAT ? "samples" : "calls");
    return lacking ? -1 : sections;
}

static void mention_idle_specs(const GprofOptions *options, const Classic *classic)
{
    const char *previous = NULL;
    for (guint i = 0; i < options->specs->len; i++) {
        const char *text = g_array_index(options->specs, struct symspec, i).text;
        if (text != previous && !symspec_matches_any(classic, text))
            command_say("'%s' matches nothing, and is ignored", text);
        previous = text;
    }
}

static bool write_sections(struct job *job, GError **error)
{
    const GprofOptions *options = job->options;
    if ((options->sections & GPROF_SUM) && !write_sum(job->input->gmon, error))
        return false;
    g_autoptr(Classic) classic =
        gprof_input_classic(job->input, options, options->is_by_line, error);
    int sections = classic ? choose_sections(options, classic, error) : -1;
    if (sections < 0)
        return false;
    mention_idle_specs(options, classic);
    g_autoptr(Flow) flow = flow_new(classic, options->specs);
    if (sections & GPROF_FLAT)
        gprof_flat(&job->page, flow);
    if ((sections & GPROF_GRAPH) && !write_graph(job, flow, error))
        return false;
    if (sections & GPROF_COUNTS) {
        g_autofree guint8 *verdicts = symspec_judge(classic, options->specs, SYMSPEC_COUNTS);
        gprof_counts(&job->page, flow, verdicts);
    }
    if (sections & GPROF_SOURCE)
        write_sources(job, flow);
    return output_close(job->page.out, reading.output, error);
}

static bool is_measured(const GprofInput *input)
{
    for (guint i = 0; i < input->profiles->len; i++)
        if (profile_run(input->profiles->pdata[i], 0)->has_estimated_callers)
            return false;
    return !input->has_gmon_files;
}

static int run(const struct command *command, GStrv words)
{
    g_autoptr(GprofOptions) options = gprof_options_parse(command, words);
    g_autoptr(GError) error = NULL;
    g_autoptr(GprofInput) input = gprof_input_read(options, &error);
    if (!input)
        return command_fail(error);
    struct job job = {
        options, input, {stdout, options->style, is_measured(input), false}, EXIT_SUCCESS};
    return write_sections(&job, &error) ? job.status : command_fail(error);
}

const struct command gprof_command = {
    .name = "gprof",
    .operands = "[PROGRAM [PROFILE...]]",
    .summary = "Take GNU gprof's options, and print its layout",
    .details =
        "PROGRAM is a.out and PROFILE is gmon.out, unless they are named. A profile is a gmon.out, "
        "a\n"
        "run or a database; the last two need no program. The program's newest run stands for a\n"
        "gmon.out that is absent or older. SPEC is FILE, FUNCTION, FILE:FUNCTION or FILE:LINE, "
        "and\n"
        "one in brackets is joined to its option.\n\n"
        "  alias gprof='dwell gprof'\n"
        "  gprof -b -p ./prog gmon.out\n"
        "  gprof -qsolve dwell.db\n",
    .run = run,
};
