/* SPDX-License-Identifier: MIT */
#include "tree.h"

#include "memory.h"
#include "merged.h"
#include "modules.h"
#include "output.h"
#include "settings.h"
#include "timing.h"

enum {
    MAX_DEPTH = 1024,
    /* Callers that use alloca have any number of distances. */
    MAX_VARIANTS = 8,
    EDGES_PER_CONTEXT = 2,
};

/* Of all threads. Edges to merged nodes count too, unless they start at one. */
static uint64_t context_count, edge_count;

void dwell_tree_reset(void)
{
    context_count = edge_count = 0;
}

static bool take_one(uint64_t *count, uint64_t limit) // NOLINT(readability-non-const-parameter)
{
    return __atomic_load_n(count, __ATOMIC_RELAXED) < limit &&
           __atomic_fetch_add(count, 1, __ATOMIC_RELAXED) < limit;
}

struct dwell_edge *dwell_tree_create_edge(struct dwell_thread *thread,
                                          const struct dwell_call *call, struct dwell_edge *parent,
                                          struct dwell_edge *node, uint8_t flags)
{
    struct dwell_edge *edge =
        dwell_output_record(&thread->edge_chunk, DWELL_CHUNK_EDGES, thread->record, sizeof *edge);
    if (!edge)
        return NULL;
    edge->function = call->identity;
    edge->site = call->site;
    edge->hook = (uint8_t)call->hook;
    if (call->hook != DWELL_HOOK_NONE && !(thread->record->flags & DWELL_THREAD_CALIBRATION)) {
        if (call->hook != DWELL_HOOK_REGION)
            edge->module = dwell_modules_identify_hooked(call->function);
        if (call->site)
            edge->site_module = dwell_modules_identify_hooked(call->site);
    }
    edge->slots = dwell_no_slots;
    edge->parent = parent;
    edge->depth = parent ? parent->depth + 1 : 0;
    edge->flags = flags;
    edge->context = node ? node->context : dwell_table_mix((uintptr_t)edge);
    dwell_barrier();
    edge->node = node ? node : edge;
    return edge;
}

struct dwell_edge *dwell_tree_create_root(struct dwell_thread *thread)
{
    return dwell_tree_create_edge(thread, &(struct dwell_call){0}, NULL, NULL, 0);
}

void dwell_tree_drop_slots(const struct dwell_thread *thread)
{
    for (struct dwell_chunk *chunk = thread->edge_chunk; chunk; chunk = chunk->next) {
        struct dwell_edge *edges = (struct dwell_edge *)(chunk + 1);
        for (size_t i = 0; i < (chunk->size - sizeof *chunk) / sizeof *edges && edges[i].slots; i++)
            edges[i].slots = dwell_no_slots;
    }
}

static bool path_has_arc(const struct dwell_edge *node, uint64_t caller, uint64_t callee)
{
    for (; node->parent; node = node->parent)
        if (node->function == callee && node->parent->function == caller)
            return true;
    return false;
}

/* The last node on the path that brought a new arc. The nodes that only repeat arcs below it have
 * the same set of arcs as it has, so one for each function is enough. */
static struct dwell_edge *anchor_of(struct dwell_edge *node)
{
    while (node->flags & DWELL_EDGE_REPEAT)
        node = node->parent;
    return node;
}

static struct dwell_edge *find_repeat(struct dwell_edge *anchor, uint64_t function)
{
    while (anchor && anchor->function != function)
        anchor = anchor->next_repeat;
    return anchor;
}

/* The first edge from `parent` to the function; null past the cap, or without memory. */
static struct dwell_edge *create_first(struct dwell_thread *thread, const struct dwell_call *call,
                                       struct dwell_edge *parent, uint8_t flags)
{
    struct dwell_edge *anchor = NULL;
    if (path_has_arc(parent, parent->function, call->identity)) {
        anchor = anchor_of(parent);
        struct dwell_edge *node = find_repeat(anchor, call->identity);
        if (node) {
            node->flags |= DWELL_EDGE_RECURSIVE;
            return dwell_tree_create_edge(thread, call, parent, node, flags);
        }
        flags |= DWELL_EDGE_REPEAT | DWELL_EDGE_RECURSIVE;
    }
    if (parent->depth >= MAX_DEPTH || !take_one(&context_count, dwell_settings.max_contexts))
        return NULL;
    struct dwell_edge *node = dwell_tree_create_edge(thread, call, parent, NULL, flags);
    if (node && anchor) {
        node->next_repeat = anchor->next_repeat;
        dwell_barrier();
        anchor->next_repeat = node;
    }
    return node;
}

/* Any edge with `key`. If there are enough of them, `*spare` is one that can take a new distance.
 */
static struct dwell_edge *find_siblings(uint64_t key, uint8_t flags, struct dwell_edge **spare)
{
    struct dwell_entry *first = dwell_table_first(&dwell_self.edges, key);
    int count = 0;
    for (struct dwell_entry *entry = first; entry; entry = dwell_table_next(entry)) {
        struct dwell_edge *edge = (struct dwell_edge *)entry;
        bool is_alike = !((edge->flags ^ flags) &
                          (DWELL_EDGE_SHARES_FRAME | DWELL_EDGE_TAIL | DWELL_EDGE_PAUSED));
        if (is_alike && ++count == MAX_VARIANTS)
            *spare = edge;
    }
    return (struct dwell_edge *)first;
}

struct dwell_edge *dwell_tree_list(struct dwell_edge *edge, uint64_t key, uint64_t variant)
{
    if (edge) {
        edge->entry.key = key;
        edge->entry.variant = variant;
        dwell_table_insert(&dwell_self.edges, &edge->entry);
    }
    return edge;
}

struct dwell_edge *dwell_tree_add(struct dwell_thread *thread, const struct dwell_call *call,
                                  struct dwell_edge *from, uint64_t variant, uint8_t flags)
{
    uint64_t key = dwell_tree_key(from, call->identity);
    struct dwell_edge *spare = NULL;
    struct dwell_edge *sibling = find_siblings(key, flags, &spare);
    if (spare) {
        spare->entry.variant = variant | (spare->entry.variant & DWELL_VARIANT_TIMED);
        return spare;
    }
    if (!(from->flags & DWELL_EDGE_MERGED)) {
        if (!take_one(&edge_count, EDGES_PER_CONTEXT * dwell_settings.max_contexts))
            return sibling ? sibling : dwell_merged_shared_edge(thread, call, from, flags);
        struct dwell_edge *edge = NULL;
        if (!sibling)
            edge = create_first(thread, call, from->node, flags);
        else if (!(sibling->flags & DWELL_EDGE_MERGED))
            edge = dwell_tree_create_edge(thread, call, from->node, sibling->node, flags);
        if (edge)
            return dwell_tree_list(
                edge, key, variant | (dwell_timing_init(thread, edge) ? DWELL_VARIANT_TIMED : 0));
    }
    return dwell_tree_list(dwell_merged_create_edge(thread, call, from, flags), key, variant);
}
