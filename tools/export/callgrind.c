/* Callgrind's format, for KCachegrind and callgrind_annotate. */
#include "analysis/metrics.h"
#include "base/groups.h"
#include "export/export.h"

/* A name goes by its number after its first use, which also lets it start with a bracket. */
enum names { OBJECTS, FILES, FUNCTIONS, KINDS_OF_NAMES };

struct writing {
    FILE *out;
    const Profile *profile;
    GHashTable *numbers[KINDS_OF_NAMES]; /* by name */
    Groups *lines, *arcs;                /* by function, and by caller */
};

static void write_name(const struct writing *writing, const char *key, enum names kind,
                       const char *name)
{
    name = name && *name ? name : "???";
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(writing->numbers[kind], name));
    if (number) {
        fprintf(writing->out, "%s=(%u)\n", key, number);
        return;
    }
    number = g_hash_table_size(writing->numbers[kind]) + 1;
    g_hash_table_insert(writing->numbers[kind], (char *)name, GUINT_TO_POINTER(number));
    fprintf(writing->out, "%s=(%u) %s\n", key, number, name);
}

static void name_function(const struct writing *writing, const struct function *function,
                          bool is_callee)
{
    write_name(writing, is_callee ? "cob" : "ob", OBJECTS,
               function->module == NONE ? NULL
                                        : profile_module(writing->profile, function->module)->path);
    write_name(writing, is_callee ? "cfi" : "fl", FILES, function->file);
    write_name(writing, is_callee ? "cfn" : "fn", FUNCTIONS, function->name);
}

static void write_costs(const struct writing *writing, int64_t line, const struct times *times)
{
    fprintf(writing->out, "%" G_GINT64_FORMAT, MAX(line, 0));
    for (int metric = 0; metric < metrics_count(writing->profile); metric++)
        fprintf(writing->out, " %" G_GINT64_FORMAT, metrics_value(writing->profile, times, metric));
    fputc('\n', writing->out);
}

/* Only the leading metric has lines. The rest is on the function's first one. */
static void write_lines(const struct writing *writing, int index)
{
    const Profile *profile = writing->profile;
    const struct function *function = profile_function(profile, index);
    struct times rest = function->costs.self;
    for (int i = 0; i < groups_size(writing->lines, index); i++) {
        const struct line *line = profile_line(profile, groups_row(writing->lines, index, i));
        if (line->source == NONE || !line->ns || line->ns > rest.cpu_ns)
            continue;
        write_name(writing, "fi", FILES, profile_source(profile, line->source)->path);
        write_costs(writing, line->line, &(struct times){.cpu_ns = line->ns});
        rest.cpu_ns -= line->ns;
    }
    write_name(writing, "fe", FILES, function->file);
    write_costs(writing, function->line, &rest);
}

/* Readers take the cost of an arc with no calls for the caller's own. */
static void write_calls(const struct writing *writing, int index, const bool *chosen)
{
    const Profile *profile = writing->profile;
    for (int i = 0; i < groups_size(writing->arcs, index); i++) {
        const struct arc *arc = profile_arc(profile, groups_row(writing->arcs, index, i));
        const struct function *callee = profile_function(profile, arc->callee);
        if (!chosen[arc->callee])
            continue;
        name_function(writing, callee, true);
        fprintf(writing->out, "calls=%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                MAX(arc->calls, 1), MAX(callee->line, 0));
        write_costs(writing, profile_function(profile, index)->line, &arc->total);
    }
}

static void write_header(FILE *out, const Profile *profile, const bool *chosen)
{
    struct times sum = {0};
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (chosen[i])
            times_add(&sum, profile_function(profile, i)->costs.self);
    fprintf(out,
            "# callgrind format\nversion: 1\ncreator: dwell\ncmd: %s\npositions: line\nevents:",
            profile_run(profile, 0)->command);
    for (int metric = 0; metric < metrics_count(profile); metric++)
        fprintf(out, " %s%s", metrics_name(profile, metric),
                metric < FIRST_COUNTER_METRIC ? "_ns" : "");
    fputs("\nsummary:", out);
    for (int metric = 0; metric < metrics_count(profile); metric++)
        fprintf(out, " %" G_GINT64_FORMAT, metrics_value(profile, &sum, metric));
    fputc('\n', out);
}

void export_callgrind(FILE *out, const Profile *profile, const bool *chosen)
{
    int functions = profile_count(profile, functions);
    g_autoptr(Groups) lines =
        groups_new(profile->lines, offsetof(struct line, function), functions);
    g_autoptr(Groups) arcs = groups_new(profile->arcs, offsetof(struct arc, caller), functions);
    struct writing writing = {.out = out, .profile = profile, .lines = lines, .arcs = arcs};
    for (int kind = 0; kind < KINDS_OF_NAMES; kind++)
        writing.numbers[kind] = g_hash_table_new(hash_text, g_str_equal);
    write_header(out, profile, chosen);
    for (int i = 0; i < functions; i++) {
        if (!chosen[i] || !profile_is_listed(profile_function(profile, i)))
            continue;
        fputc('\n', out);
        name_function(&writing, profile_function(profile, i), false);
        write_lines(&writing, i);
        write_calls(&writing, i, chosen);
    }
    for (int kind = 0; kind < KINDS_OF_NAMES; kind++)
        g_hash_table_unref(writing.numbers[kind]);
}
