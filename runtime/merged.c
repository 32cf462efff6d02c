/* SPDX-License-Identifier: MIT */
#include "merged.h"

#include "tree.h"

static uint64_t node_key(uint64_t function)
{
    return dwell_table_mix(1) + function;
}

static struct dwell_edge *find_node(uint64_t function)
{
    return (struct dwell_edge *)dwell_table_first(&dwell_self.edges, node_key(function));
}

/* The edge that stands for all edges of an arc when a walk marks it. */
static struct dwell_edge *find_arc(const struct dwell_edge *caller, uint64_t function)
{
    return (struct dwell_edge *)dwell_table_first(&dwell_self.edges,
                                                  dwell_tree_key(caller, function));
}

static struct dwell_edge *node_for(struct dwell_thread *thread, const struct dwell_call *call)
{
    struct dwell_edge *node = find_node(call->identity);
    if (node)
        return node;
    return dwell_tree_list(dwell_tree_create_edge(thread, call, NULL, NULL, DWELL_EDGE_MERGED),
                           node_key(call->identity), DWELL_VARIANT_UNVOUCHED);
}

static struct dwell_edge *caller_node(struct dwell_thread *thread, const struct dwell_edge *from)
{
    struct dwell_call call = dwell_call_along(from);
    return node_for(thread, &call);
}

static struct dwell_edge *create_between(struct dwell_thread *thread, const struct dwell_call *call,
                                         struct dwell_edge *caller, uint8_t flags)
{
    struct dwell_edge *callee = node_for(thread, call);
    if (!caller || !callee)
        return NULL;
    return dwell_tree_create_edge(thread, call, caller, callee, flags | DWELL_EDGE_MERGED);
}

struct dwell_edge *dwell_merged_shared_edge(struct dwell_thread *thread,
                                            const struct dwell_call *call,
                                            const struct dwell_edge *from, uint8_t flags)
{
    struct dwell_edge *caller = caller_node(thread, from);
    if (!caller)
        return NULL;
    struct dwell_edge *arc = find_arc(caller, call->identity);
    if (arc)
        return arc;
    return dwell_tree_list(create_between(thread, call, caller, flags),
                           dwell_tree_key(caller, call->identity), DWELL_VARIANT_UNVOUCHED);
}

struct dwell_edge *dwell_merged_create_edge(struct dwell_thread *thread,
                                            const struct dwell_call *call,
                                            const struct dwell_edge *from, uint8_t flags)
{
    /* An edge from an ordinary context is listed under that, where find_arc would miss it. */
    if (!(from->flags & DWELL_EDGE_MERGED) && !dwell_merged_shared_edge(thread, call, from, flags))
        return NULL;
    return create_between(thread, call, caller_node(thread, from), flags);
}

/* False if this walk has been there before. */
static bool mark(struct dwell_edge *edge, uint32_t walk)
{
    if (!edge || edge->walk == walk)
        return false;
    edge->walk = walk;
    return true;
}

static void mark_path(const struct dwell_edge *node, uint32_t walk)
{
    for (; node->parent; node = node->parent) {
        mark(find_node(node->function), walk);
        const struct dwell_edge *caller = find_node(node->parent->function);
        if (caller)
            mark(find_arc(caller, node->function), walk);
    }
}

struct dwell_edge *dwell_merged_charge(struct dwell_thread *thread, struct dwell_frame *frame,
                                       uint64_t cpu_ns, uint64_t wait_ns)
{
    struct dwell_frame *base = frame;
    while (base->edge->flags & DWELL_EDGE_MERGED)
        base = dwell_frame_below(base);
    if (base == frame)
        return base->edge;
    uint32_t walk = ++thread->merged_walks;
    mark_path(base->edge->node, walk);
    for (; frame != base; frame = dwell_frame_below(frame)) {
        struct dwell_edge *edge = frame->edge;
        if (mark(find_arc(edge->parent, edge->function), walk)) {
            edge->merged.arc_ns += cpu_ns;
            edge->merged.arc_wait_ns += wait_ns;
        }
        if (mark(edge->node, walk)) {
            edge->merged.callee_ns += cpu_ns;
            edge->merged.callee_wait_ns += wait_ns;
        }
    }
    return base->edge;
}
