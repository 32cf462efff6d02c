#include "import/parallel/workers.h"

#include <math.h>

#include "import/apportion.h"

static void clear_worker(gpointer data)
{
    struct worker *worker = data;
    g_byte_array_unref(worker->steps);
    g_free(worker->contexts);
    g_free(worker->owners);
    g_array_unref(worker->heirs);
}

GArray *workers_new(void)
{
    GArray *workers = g_array_new(FALSE, FALSE, sizeof(struct worker));
    g_array_set_clear_func(workers, clear_worker);
    return workers;
}

static void add_traffic(Profile *profile, const struct worker_source *source)
{
    const GArray *items = source->recorded->traffic;
    for (guint i = 0; i < items->len; i++) {
        const struct recorded_item *item = &g_array_index(items, struct recorded_item, i);
        const struct dwell_traffic *record = item->record;
        struct dwell_peers peers = record->peers;
        int context = source->edge_contexts[item->edge];
        bool has_peers = record->way != DWELL_WAY_RECEIVED && peers.first != DWELL_FOREIGN_RANK;
        if (context == NONE || record->way >= DWELL_WAYS || record->bytes >> 56 || !peers.count ||
            (has_peers &&
             (!peers.stride ||
              peers.first + (uint64_t)peers.stride * (peers.count - 1) >= PROFILE_MOST_RANKS)))
            continue;
        profile_add_traffic(
            profile,
            (struct traffic){.context = context,
                             .way = (int)record->way,
                             .first = has_peers ? (int64_t)peers.first : UNKNOWN,
                             .stride = has_peers && peers.count > 1 ? (int)peers.stride : 1,
                             .count = has_peers ? (int)peers.count : 1,
                             .bytes = (int64_t)record->bytes});
    }
}

int workers_compare_heirs(gconstpointer a, gconstpointer b)
{
    return ((const struct heir *)a)->owner - ((const struct heir *)b)->owner;
}

/* The code that an instrumented function calls in a library is part of it here. */
static int heir_of(const Contexts *contexts, int target)
{
    const struct tally *tally = tally_at(contexts->tallies, target);
    return tally->hook == DWELL_HOOK_NONE && tally->parent > 0 && !(tally->flags & CONTEXT_MERGED)
               ? tally->parent
               : target;
}

static GArray *list_heirs(const struct worker_source *source, const int *first_edges)
{
    GArray *heirs = g_array_new(FALSE, FALSE, sizeof(struct heir));
    g_autoptr(GHashTable) known = pair_map_new();
    for (guint i = 0; i < source->samples->len; i++) {
        const struct tallied_sample *sample =
            &g_array_index(source->samples, struct tallied_sample, i);
        int target =
            sample->target == NONE ? sample->owner : heir_of(source->contexts, sample->target);
        if (target == sample->owner || source->tally_contexts[target] == NONE)
            continue;
        if (pair_map_get(known, sample->owner, target) == NONE) {
            pair_map_set(known, sample->owner, target, (int)heirs->len);
            struct heir heir = {first_edges[sample->owner], source->tally_contexts[target], 0};
            g_array_append_val(heirs, heir);
        }
        g_array_index(heirs, struct heir, pair_map_get(known, sample->owner, target)).part +=
            sample->share_ns / fmax(tally_at(source->contexts->tallies, sample->owner)->pool_ns, 1);
    }
    g_array_sort(heirs, workers_compare_heirs);
    return heirs;
}

/* Samples would tell the hooks' cost better, but their noise would look like imbalance. */
static double compute_part(const struct worker_source *source)
{
    const double least_part = 0.1;
    double pools_ns = 1;
    const GArray *tallies = source->contexts->tallies;
    for (int i = 0; i < (int)tallies->len; i++)
        if (tally_at(tallies, i)->hook != DWELL_HOOK_EXCHANGE)
            pools_ns += tally_at(tallies, i)->pool_ns;
    return fmax(1 - apportion_counted_ns(tallies, source->setting->header) / pools_ns, least_part);
}

void workers_add(GArray *workers, Profile *profile, const struct worker_source *source)
{
    const struct recorded_thread *recorded = source->recorded;
    if (recorded->record->rank < recorded->record->ranks &&
        recorded->record->ranks <= PROFILE_MOST_RANKS) {
        profile_thread(profile, source->thread)->rank = recorded->record->rank;
        profile_run(profile, 0)->ranks =
            MAX(profile_run(profile, 0)->ranks, recorded->record->ranks);
    }
    add_traffic(profile, source);
    if (!recorded->steps->len)
        return;
    struct worker worker = {
        .thread = source->thread,
        .process = source->setting->process,
        .rank = (int)profile_thread(profile, source->thread)->rank,
        .clock = source->setting->clock,
        .offset_ns = source->setting->offset_ns,
        .compute_part = compute_part(source),
        .steps = g_byte_array_ref(recorded->steps),
        .contexts = g_memdup2(source->edge_contexts, recorded->edges->len * sizeof(int)),
        .owners = g_new(int, recorded->edges->len)};
    g_autofree int *first_edges = g_new0(int, source->contexts->tallies->len);
    for (int i = (int)recorded->edges->len - 1; i >= 0; i--)
        if (source->contexts->edges[i].tally != NONE)
            first_edges[source->contexts->edges[i].tally] = i;
    for (int i = 0; i < (int)recorded->edges->len; i++)
        worker.owners[i] = first_edges[MAX(source->contexts->edges[i].tally, 0)];
    worker.heirs = list_heirs(source, first_edges);
    g_array_append_val(workers, worker);
}
