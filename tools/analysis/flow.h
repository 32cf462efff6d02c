/* gprof's call graph: time flows from callees to callers, and a cycle counts as one function. Sums
 * are made in gprof's order, so that they round alike. */
#ifndef ANALYSIS_FLOW_H
#define ANALYSIS_FLOW_H

#include "analysis/symspec.h"
#include "base/components.h"

/* An entry, or a whole cycle. */
struct flow_node {
    int cycle; /* counts from 1; or zero */
    int whole; /* the node of its cycle; or itself */
    int64_t calls;
    int64_t inner_calls; /* from itself; or among a cycle's members */
    double ticks;
    double children;
    double self_weight; /* of the arcs that lead into it */
    double children_weight;
    /* The call graph shows the part that leads up to the functions whose time is wanted. */
    double part;
    double shown_self;
    double shown_children;
    bool is_shown;
    int number; /* in the call graph, from 1 */
};

struct flow_arc {
    struct classic_arc measured;
    double self; /* of the callee, or its cycle, for this caller */
    double children;
};

typedef struct flow {
    const Classic *classic;
    GArray *nodes; /* the entries, and then the cycles */
    GArray *arcs;  /* the newest first */
    Groups *callers, *callees;
    Components *components;
    GArray *components_of_cycles;
    GArray *order; /* nodes, by their number */
    guint8 *flat_verdicts;
    double flat_ticks;
    double shown_ticks;
} Flow;

/* `specs` is an array of struct symspec. */
Flow *flow_new(const Classic *classic, const GArray *specs);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

static inline struct flow_node *flow_node(const Flow *flow, int index)
{
    return &g_array_index(flow->nodes, struct flow_node, index);
}

static inline struct flow_arc *flow_arc(const Flow *flow, int index)
{
    return &g_array_index(flow->arcs, struct flow_arc, index);
}

/* Whether it stays within a function or a cycle, and so carries no time. */
bool flow_is_inner(const Flow *flow, const struct classic_arc *arc);

/* An array of a cycle's members. */
GArray *flow_members(const Flow *flow, int cycle);

#endif
