#include "import/contexts.h"

static int add_tally(Contexts *contexts, int parent, int entry, int flags)
{
    struct tally tally = {
        .parent = parent, .entry = entry, .host = entry, .flags = flags, .costs.calls = UNKNOWN};
    return (int)g_array_append_val(contexts->tallies, tally)->len - 1;
}

int contexts_child(Contexts *contexts, int parent, int entry, int flags)
{
    int child = pair_map_get(contexts->children, parent, entry);
    if (child == NONE) {
        child = add_tally(contexts, parent, entry, flags);
        pair_map_set(contexts->children, parent, entry, child);
    }
    return child;
}

static const struct recorded_edge *edge_at(const struct recorded_thread *thread, int index)
{
    return &g_array_index(thread->edges, struct recorded_edge, index);
}

static int64_t calls_of(const struct dwell_edge *record)
{
    return record->flags & DWELL_EDGE_PAUSED ? 0 : (int64_t)record->calls;
}

/* The nearest node at or above `node` that is no region. */
static int below_regions(const struct recorded_thread *thread, int node)
{
    while (edge_at(thread, node)->record->hook == DWELL_HOOK_REGION &&
           edge_at(thread, node)->parent != NONE)
        node = edge_at(thread, node)->parent;
    return node;
}

/* Whether an edge only continues its caller's call: into the function's split-off part, or from
 * one of its hooks to its other one. */
static bool is_continuation(const Contexts *contexts, const struct recorded_thread *thread,
                            int index)
{
    const struct recorded_edge *edge = edge_at(thread, index);
    int parent = below_regions(thread, edge->parent);
    const struct code *callee = &contexts->edges[index].callee,
                      *caller = &contexts->edges[parent].callee;
    if (callee->entry != caller->entry || caller->is_part)
        return false;
    return callee->is_part ||
           (edge_at(thread, parent)->record->hook == DWELL_HOOK_TEAM &&
            edge->record->hook != DWELL_HOOK_TEAM) ||
           ((edge->record->flags & DWELL_EDGE_SHARES_FRAME) &&
            edge_at(thread, parent)->record->hook != DWELL_HOOK_CYG);
}

static void name_edge(Contexts *contexts, const struct dwell_edge *record,
                      struct placed_edge *placed)
{
    const struct code nothing = {.entry = NONE, .module = NONE};
    *placed = (struct placed_edge){.callee = nothing, .host = nothing, .tally = NONE};
    if (record->hook == DWELL_HOOK_NONE)
        return;
    if (record->hook == DWELL_HOOK_REGION && !(record->flags & DWELL_EDGE_MERGED))
        placed->callee.entry = catalog_region(contexts->catalog, record->function);
    else if (record->hook != DWELL_HOOK_REGION)
        placed->callee = placed->host =
            catalog_hooked(contexts->catalog, record->module, record->function);
    if (record->site == record->function || !record->site)
        return;
    struct code host = catalog_sampled(contexts->catalog, record->site_module, record->site);
    if (host.is_named || record->hook == DWELL_HOOK_REGION)
        placed->host = host;
    /* Past the cap on contexts, a region's calls are those of the function around it. */
    if (record->hook == DWELL_HOOK_REGION && (record->flags & DWELL_EDGE_MERGED))
        placed->callee = host;
}

static void place_node(Contexts *contexts, const struct recorded_thread *thread, int index)
{
    const struct recorded_edge *edge = edge_at(thread, index);
    struct placed_edge *placed = &contexts->edges[index];
    placed->tally = contexts->edges[edge->parent].tally;
    if (placed->callee.entry == NONE)
        return;
    if (!is_continuation(contexts, thread, index))
        placed->tally = contexts_child(contexts, placed->tally, placed->callee.entry, 0);
    struct tally *tally = tally_at(contexts->tallies, placed->tally);
    if (tally->hook == DWELL_HOOK_NONE) {
        tally->host = placed->host.entry;
        if (edge->record->hook == DWELL_HOOK_REGION)
            tally->flags |= CONTEXT_REGION;
        else if (tally->host != tally->entry)
            tally->flags |= CONTEXT_INLINED;
        tally->flags |= edge->record->hook == DWELL_HOOK_EXCHANGE ? CONTEXT_EXCHANGE : 0;
        tally->costs.calls = 0;
    }
    /* Of two kinds of hook, the one with an exit describes the function. */
    if (tally->hook == DWELL_HOOK_NONE || tally->hook == DWELL_HOOK_MCOUNT)
        tally->hook = edge->record->hook;
}

static void count_timing(struct tally *tally, const struct dwell_edge *record, bool is_direct)
{
    double calls = (double)calls_of(record), timed = (double)record->timed_calls;
    bool got_warm = record->timed_calls > DWELL_COLD_CALLS;
    tally->entries += calls;
    tally->timed_entries += timed;
    tally->pool_ns += (double)record->pool_ns;
    tally->cold_entries += got_warm ? DWELL_COLD_CALLS : timed;
    tally->cold_ns += got_warm ? record->cold_ns : (double)record->pool_ns;
    tally->exits_late |= (record->flags & DWELL_EDGE_LATE_EXIT) && record->calls;
    if (is_direct) {
        tally->direct_entries += calls;
        tally->direct_timed_entries += timed;
        tally->tail_entries += record->flags & DWELL_EDGE_TAIL ? calls : 0;
    }
}

static void count_edge(Contexts *contexts, const struct recorded_thread *thread, int index)
{
    const struct recorded_edge *edge = edge_at(thread, index);
    int from = contexts->edges[edge->parent].tally, to = contexts->edges[index].tally;
    struct tally *tally = tally_at(contexts->tallies, to);
    bool continues = is_continuation(contexts, thread, index);
    count_timing(tally, edge->record, tally->parent == from && !continues);
    if (continues || to == 0)
        return;
    /* mcount cannot always tell a jump into a part from a call of it. */
    if (contexts->edges[index].callee.is_part && edge->record->hook == DWELL_HOOK_MCOUNT &&
        tally->parent == from) {
        calls_add(&tally->part_calls, calls_of(edge->record));
        return;
    }
    calls_add(&tally->costs.calls, calls_of(edge->record));
    tally->is_entered_whole |= tally->parent == from && calls_of(edge->record);
    if (tally->parent != from && from != 0) {
        struct fold fold = {from, to, calls_of(edge->record)};
        g_array_append_val(contexts->folds, fold);
        pair_map_set(contexts->shortcuts, from, tally->entry, to);
    }
    /* A leaf that was jumped to runs with its caller's caller on top. */
    if ((edge->record->flags & DWELL_EDGE_TAIL) && from != 0)
        pair_map_set(contexts->shortcuts, tally_at(contexts->tallies, from)->parent, tally->entry,
                     to);
}

static void count_merged_edge(Contexts *contexts, const struct recorded_thread *thread, int index)
{
    const struct recorded_edge *edge = edge_at(thread, index);
    const struct dwell_edge *record = edge->record;
    int caller = contexts->edges[edge->parent].callee.entry,
        callee = contexts->edges[index].callee.entry;
    if (callee == NONE || record->hook == DWELL_HOOK_REGION ||
        is_continuation(contexts, thread, index))
        return;
    int at = pair_map_get(contexts->merged_index, caller, callee);
    if (at == NONE) {
        struct merged_arc fresh = {.caller = caller, .callee = callee};
        at = (int)g_array_append_val(contexts->merged_arcs, fresh)->len - 1;
        pair_map_set(contexts->merged_index, caller, callee, at);
    }
    struct merged_arc *arc = &g_array_index(contexts->merged_arcs, struct merged_arc, at);
    calls_add(&arc->calls, calls_of(record));
    times_add(&arc->total, (struct times){.cpu_ns = (int64_t)record->merged.arc_ns,
                                          .wait_ns = (int64_t)record->merged.arc_wait_ns});
    times_add(&arc->outermost, (struct times){.cpu_ns = (int64_t)record->merged.callee_ns,
                                              .wait_ns = (int64_t)record->merged.callee_wait_ns});
}

Contexts *contexts_build(Catalog *catalog, const struct recorded_thread *thread)
{
    Contexts *contexts = g_new(Contexts, 1);
    *contexts = (Contexts){.catalog = catalog,
                           .tallies = g_array_new(FALSE, FALSE, sizeof(struct tally)),
                           .edges = g_new(struct placed_edge, thread->edges->len),
                           .folds = g_array_new(FALSE, FALSE, sizeof(struct fold)),
                           .merged_arcs = g_array_new(FALSE, FALSE, sizeof(struct merged_arc)),
                           .waits = g_array_new(FALSE, FALSE, sizeof(struct tallied_wait)),
                           .children = pair_map_new(),
                           .shortcuts = pair_map_new(),
                           .merged_index = pair_map_new()};
    for (int i = 0; i < (int)thread->edges->len; i++) {
        const struct recorded_edge *edge = edge_at(thread, i);
        name_edge(contexts, edge->record, &contexts->edges[i]);
        if (i == 0) {
            contexts->edges[0].tally = add_tally(contexts, NONE, NONE, 0);
            tally_at(contexts->tallies, 0)->pool_ns = (double)edge->record->pool_ns;
        } else if (!(edge->record->flags & DWELL_EDGE_MERGED)) {
            if (edge->node == i)
                place_node(contexts, thread, i);
            else
                contexts->edges[i].tally = contexts->edges[edge->node].tally;
            count_edge(contexts, thread, i);
        } else if (edge->parent != NONE) {
            count_merged_edge(contexts, thread, i);
        }
    }
    for (int i = 1; i < (int)contexts->tallies->len; i++) {
        struct tally *tally = tally_at(contexts->tallies, i);
        if (!tally->is_entered_whole)
            calls_add(&tally->costs.calls, tally->part_calls);
    }
    return contexts;
}

void contexts_free(Contexts *contexts)
{
    g_array_unref(contexts->tallies);
    g_free(contexts->edges);
    g_array_unref(contexts->folds);
    g_array_unref(contexts->waits);
    g_array_unref(contexts->merged_arcs);
    g_hash_table_unref(contexts->children);
    g_hash_table_unref(contexts->shortcuts);
    g_hash_table_unref(contexts->merged_index);
    g_free(contexts);
}

void contexts_add_wait(Contexts *contexts, struct tallied_wait wait)
{
    times_add(&tally_at(contexts->tallies, wait.tally)->costs.self,
              (struct times){.wait_ns = wait.ns});
    if (wait.ns)
        g_array_append_val(contexts->waits, wait);
}
