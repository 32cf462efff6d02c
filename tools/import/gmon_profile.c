#include "import/gmon_profile.h"

#include <math.h>

#include "import/code.h"

/* Far beyond any run; sums of times stay far from overflowing. */
#define LONGEST_NS 0x1p62

enum { MODULE = 1 };

struct importing {
    Profile *profile;
    Catalog *catalog;
    GHashTable *contexts; /* (0, function) -> context */
    GHashTable *arcs;     /* (caller, callee) -> arc */
};

/* A static program's histogram has them too. */
static bool is_in_hook(const struct importing *importing, guint64 address)
{
    static const char *const hooks[] = {"mcount",     "_mcount",           "__mcount",
                                        "__fentry__", "__mcount_internal", "__gnu_mcount_nc",
                                        NULL};
    Binary *binary = catalog_binary(importing->catalog, 0);
    const struct symbol *symbol = binary ? binary_function_at(binary, address) : NULL;
    return symbol && g_strv_contains(hooks, symbol->name);
}

static void add_bin(const struct importing *importing, guint64 address, int64_t count, int64_t ns)
{
    Profile *profile = importing->profile;
    if (is_in_hook(importing, address)) {
        calls_add(&profile_thread(profile, 0)->overhead_ns, ns);
        return;
    }
    int function = catalog_publish(importing->catalog,
                                   catalog_sampled(importing->catalog, MODULE, address).entry);
    int context = pair_map_get(importing->contexts, 0, function);
    if (context == NONE) {
        context =
            profile_add_context(profile, (struct context){.parent = NONE, .function = function});
        pair_map_set(importing->contexts, 0, function, context);
    }
    profile_context(profile, context)->costs.self.cpu_ns += ns;
    profile_thread(profile, 0)->cpu_ns += ns;
    profile_add_spot(
        profile, (struct spot){context, catalog_place(importing->catalog, MODULE, address, false),
                               count, ns, 0});
}

static bool add_histogram(const struct importing *importing, const struct gmon_histogram *histogram)
{
    struct run *run = profile_run(importing->profile, 0);
    run->tick_ns = llround(1e9 / histogram->hz);
    double bytes = gmon_bin_units(histogram) * GMON_UNIT_BYTES;
    for (GTreeNode *bin = g_tree_node_first(histogram->bins); bin; bin = g_tree_node_next(bin)) {
        int64_t count = (int64_t)GPOINTER_TO_SIZE(g_tree_node_value(bin));
        if ((double)count * (double)run->tick_ns +
                (double)profile_thread(importing->profile, 0)->cpu_ns >
            LONGEST_NS)
            return false;
        guint64 middle = (guint64)(bytes * (GPOINTER_TO_UINT(g_tree_node_key(bin)) + 0.5));
        add_bin(importing, histogram->low + middle, count, count * run->tick_ns);
    }
    return true;
}

static void add_arc(const struct importing *importing, const struct gmon_arc *arc)
{
    Profile *profile = importing->profile;
    struct code from = catalog_sampled(importing->catalog, MODULE, arc->from),
                to = catalog_hooked(importing->catalog, MODULE, arc->to);
    if (!arc->calls || (to.is_part && !from.is_part && from.entry == to.entry))
        return;
    int caller = catalog_publish(importing->catalog, from.entry),
        callee = catalog_publish(importing->catalog, to.entry);
    if (pair_map_get(importing->arcs, caller, callee) == NONE)
        pair_map_set(importing->arcs, caller, callee,
                     profile_add_arc(profile, (struct arc){.caller = caller, .callee = callee}));
    calls_add(&profile_arc(profile, pair_map_get(importing->arcs, caller, callee))->calls,
              (int64_t)arc->calls);
    calls_add(&profile_run(profile, 0)->calls, (int64_t)arc->calls);
}

/* A file's age is all that tells one run from another. */
static void describe_run(Profile *profile, const Program *program, const char *const *paths)
{
    struct run run = {.command = profile_keep(profile, program->path),
                      .imported_unix_ns = g_get_real_time() * 1000,
                      .finished = true,
                      .counter_hz = 1000000000,
                      .user_ns = UNKNOWN,
                      .system_ns = UNKNOWN,
                      .peak_bytes = UNKNOWN,
                      .major_faults = UNKNOWN,
                      .minor_faults = UNKNOWN,
                      .has_estimated_callers = true};
    for (GStatBuf status; paths[run.recordings]; run.recordings++)
        if (g_stat(paths[run.recordings], &status) == 0)
            run.started_unix_ns = MAX(run.started_unix_ns, file_modified_ns(&status));
    g_autofree char *name = g_strdup_printf("gmon-%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT,
                                            run.started_unix_ns, run.recordings);
    run.name = profile_keep(profile, name);
    run.host = "";
    profile_add_run(profile, run);
    profile_add_repetition(profile, (struct repetition){.status = UNKNOWN});
    profile_add_process(profile, (struct process){.parent = NONE,
                                                  .host = "",
                                                  .pid = UNKNOWN,
                                                  .rank = UNKNOWN,
                                                  .command = run.command,
                                                  .clock = "samples",
                                                  .end_ns = UNKNOWN,
                                                  .exit_code = UNKNOWN,
                                                  .signal = UNKNOWN});
    profile_add_thread(profile, (struct thread){.name = "all", .rank = UNKNOWN});
    profile_remark(profile,
                   "This is a gmon.out: it has no threads, waiting or libraries, and times "
                   "by caller are estimates that take all calls of a function to cost the same.");
}

static bool add_gmon(Profile *profile, Catalog *catalog, const Gmon *gmon)
{
    g_autoptr(GHashTable) contexts = pair_map_new();
    g_autoptr(GHashTable) arcs = pair_map_new();
    struct importing importing = {profile, catalog, contexts, arcs};
    for (guint i = 0; i < gmon->arcs->len; i++)
        add_arc(&importing, gmon->arcs->pdata[i]);
    for (guint i = 0; i < gmon->histograms->len; i++)
        if (!add_histogram(&importing, &g_array_index(gmon->histograms, struct gmon_histogram, i)))
            return false;
    profile_run(profile, 0)->wall_ns = profile_thread(profile, 0)->end_ns =
        profile_thread(profile, 0)->cpu_ns;
    return profile_count(profile, functions);
}

Profile *gmon_profile_import(const Program *program, const char *const *paths,
                             const struct import_options *options, GError **error)
{
    g_autoptr(Gmon) gmon = gmon_new(program->layout.word_size, program->layout.is_big_endian);
    for (const char *const *path = paths; *path; path++)
        if (!program_read_gmon(program, gmon, *path, error))
            return NULL;
    g_autoptr(Profile) profile = profile_new();
    describe_run(profile, program, paths);
    g_autoptr(Catalog) catalog = catalog_new(profile, &options->whereabouts);
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_ptr_array_add(modules, NULL);
    g_ptr_array_add(modules, program->module);
    Recording recording = {.modules = modules};
    catalog_use(catalog, &recording);
    /* Only a module with hooks has its debug information read. */
    catalog_hooked(catalog, MODULE, program->layout.entry);
    if (!add_gmon(profile, catalog, gmon)) {
        error_set(error,
                  "%s holds no profile of a real run; compile and link the program with -pg, "
                  "and run it again",
                  *paths);
        return NULL;
    }
    code_import(profile, catalog, NULL, NULL);
    return g_steal_pointer(&profile);
}
