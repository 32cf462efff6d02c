/* Every export, and the viewer's page. */
#include "analysis/filter.h"
#include "analysis/lines.h"
#include "analysis/selection.h"
#include "export/export.h"
#include "fuzz.h"
#include "viewer/viewer.h"

/* Starting dot would take most of the time. */
gboolean g_spawn_sync(G_GNUC_UNUSED const char *folder, G_GNUC_UNUSED char **words,
                      G_GNUC_UNUSED char **environment, G_GNUC_UNUSED GSpawnFlags flags,
                      G_GNUC_UNUSED GSpawnChildSetupFunc setup, G_GNUC_UNUSED gpointer data,
                      G_GNUC_UNUSED char **output, G_GNUC_UNUSED char **errors,
                      G_GNUC_UNUSED int *status, G_GNUC_UNUSED GError **error)
{
    return FALSE;
}

static void write_page(const struct timeline *timeline, const bool *chosen, bool *threads,
                       unsigned variant)
{
    Profile *profile = (Profile *)timeline->profile;
    g_autoptr(Pack) pack = pack_new();
    g_autoptr(GArray) regions = roofline_rank(profile, chosen, threads, 0);
    g_autoptr(Diff) diff = diff_new((Profile *[]){profile, profile}, (bool *[]){threads, threads});
    viewer_add_run(pack, profile);
    viewer_add_imbalance(pack, profile, chosen);
    viewer_add_timeline(pack, timeline, false, NULL);
    viewer_add_regions(pack, profile, regions, NULL);
    viewer_add_diff(pack, diff);
    viewer_add_calls(pack, profile);
    viewer_add_sources(pack, profile, variant & 1);
    viewer_write(fuzz_sink(), pack, NULL);
}

static void write_drawings(const Profile *profile, const bool *chosen, unsigned variant)
{
    struct tree tree =
        tree_build(profile, &(struct tree_request){.bottom_up = variant & 1, .chosen = chosen});
    g_autoptr(GArray) flames = flames_from_tree(&tree, variant & 1);
    g_array_unref(tree.rows);
    g_autoptr(GPtrArray) labels = viewer_labels(profile);
    g_autoptr(Pruned) graph = pruning_new(profile, chosen, variant & 2, variant & 4);
    export_folded(fuzz_sink(), profile, flames);
    export_flame_graph(fuzz_sink(), profile, flames, labels, "title");
    export_dot(fuzz_sink(), profile, graph, labels);
}

void fuzz_exports(const char *path, Profile *profile, unsigned variant)
{
    g_autofree bool *chosen = filter_choose(profile, &(struct patterns){0});
    g_autofree bool *threads = selection_threads(profile, NULL, NULL);
    g_autofree bool *contexts =
        filter_contexts(profile, threads, chosen, &(struct patterns){0}, true);
    struct timeline timeline = {path, profile, {.to_ns = INT64_MAX, .contexts = contexts}};
    lines_share(profile);
    lines_compute(profile);
    write_page(&timeline, chosen, threads, variant);
    write_drawings(profile, chosen, variant / 2);
    export_chrome(fuzz_sink(), &timeline, threads, NULL);
    export_speedscope(fuzz_sink(), profile, chosen, &timeline, NULL);
    export_pprof(fuzz_sink(), profile, chosen, NULL);
    export_callgrind(fuzz_sink(), profile, chosen);
}
