#include "analysis/flow.h"

#include <string.h>

static void take_entries(Flow *flow)
{
    flow->flat_ticks = flow->classic->ticks;
    for (int i = 0; i < (int)flow->classic->entries->len; i++) {
        struct flow_node node = {.whole = i, .ticks = classic_entry(flow->classic, i)->ticks};
        if (!verdict_passes(flow->flat_verdicts[i])) {
            flow->flat_ticks -= node.ticks;
            node.ticks = 0;
        }
        g_array_append_val(flow->nodes, node);
    }
}

static void take_arcs(Flow *flow, const GArray *specs)
{
    int entries = (int)flow->nodes->len;
    g_autofree guint8 *verdicts = symspec_judge(flow->classic, specs, SYMSPEC_ARCS);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    for (guint i = flow->classic->arcs->len; i--;) {
        struct flow_arc arc = {.measured =
                                   g_array_index(flow->classic->arcs, struct classic_arc, i)};
        if (!verdict_passes(verdicts[i]))
            continue;
        g_array_append_val(flow->arcs, arc);
        g_array_append_vals(links, &(struct link){arc.measured.caller, arc.measured.callee}, 1);
    }
    flow->callers = groups_new(links, offsetof(struct link, to), entries);
    flow->callees = groups_new(links, offsetof(struct link, from), entries);
    flow->components = components_find(links, entries);
}

static GArray *members_of(const Flow *flow, int component)
{
    const Groups *members = &flow->components->members;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)),
                               members->rows + members->starts[component],
                               (guint)groups_size(members, component));
}

GArray *flow_members(const Flow *flow, int cycle)
{
    return members_of(flow, g_array_index(flow->components_of_cycles, int, cycle - 1));
}

/* They are numbered by the address of the member at which the search came in. */
static void add_cycles(Flow *flow)
{
    const Groups *members = &flow->components->members;
    for (int i = 0; i < (int)flow->classic->entries->len; i++) {
        int component = flow->components->of_node[i];
        if (groups_size(members, component) < 2 || groups_row(members, component, 0) != i)
            continue;
        struct flow_node cycle = {
            .cycle = (int)g_array_append_val(flow->components_of_cycles, component)->len,
            .whole = (int)flow->nodes->len};
        g_array_append_val(flow->nodes, cycle);
        for (int j = 0; j < groups_size(members, component); j++) {
            flow_node(flow, groups_row(members, component, j))->cycle = cycle.cycle;
            flow_node(flow, groups_row(members, component, j))->whole = cycle.whole;
        }
    }
}

bool flow_is_inner(const Flow *flow, const struct classic_arc *arc)
{
    return arc->caller != NONE &&
           flow_node(flow, arc->caller)->whole == flow_node(flow, arc->callee)->whole;
}

static void count_calls(Flow *flow)
{
    for (int i = 0; i < (int)flow->arcs->len; i++) {
        const struct classic_arc *arc = &flow_arc(flow, i)->measured;
        struct flow_node *callee = flow_node(flow, arc->callee),
                         *whole = flow_node(flow, callee->whole);
        bool is_inner = flow_is_inner(flow, arc);
        calls_add(arc->caller == arc->callee ? &callee->inner_calls : &callee->calls, arc->calls);
        if (whole != callee && arc->caller != arc->callee)
            calls_add(is_inner ? &whole->inner_calls : &whole->calls, arc->calls);
        whole->self_weight += is_inner ? 0 : arc->self_weight;
        whole->children_weight += is_inner ? 0 : arc->children_weight;
    }
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* What a function or a cycle has from its callers. */
static void inherit(const Flow *flow, const GArray *members, const guint8 *time_verdicts)
{
    struct flow_node *whole = flow_node(flow, flow_node(flow, *(const int *)members->data)->whole);
    for (guint i = 0; i < members->len; i++) {
        int member = g_array_index(members, int, i);
        for (int j = 0; j < groups_size(flow->callers, member); j++) {
            const struct classic_arc *arc =
                &flow_arc(flow, groups_row(flow->callers, member, j))->measured;
            if (flow_is_inner(flow, arc))
                continue;
            double part = arc->caller == NONE ? verdict_passes(time_verdicts[member])
                                              : flow_node(flow, arc->caller)->part;
            whole->is_shown |= arc->caller != NONE && flow_node(flow, arc->caller)->is_shown;
            whole->part += part * ratio(arc->self_weight + arc->children_weight,
                                        whole->self_weight + whole->children_weight);
        }
    }
}

static int compare_indices(gconstpointer a, gconstpointer b)
{
    return *(const int *)a - *(const int *)b;
}

static void choose_shown(Flow *flow, const GArray *specs)
{
    g_autofree guint8 *graph = symspec_judge(flow->classic, specs, SYMSPEC_GRAPH);
    g_autofree guint8 *time = symspec_judge(flow->classic, specs, SYMSPEC_TIME);
    for (int component = flow->components->count - 1; component >= 0; component--) {
        g_autoptr(GArray) members = members_of(flow, component);
        inherit(flow, members, time);
        g_array_sort(members, compare_indices);
        for (guint i = members->len; i--;) {
            int member = g_array_index(members, int, i);
            struct flow_node *node = flow_node(flow, member), whole = *flow_node(flow, node->whole);
            node->is_shown =
                whole.is_shown ? graph[member] != VERDICT_EXCLUDED : verdict_passes(graph[member]);
            node->part = whole.part ? whole.part * (time[member] != VERDICT_EXCLUDED)
                                    : verdict_passes(time[member]);
            node->shown_self = node->ticks * node->part;
            flow->shown_ticks += node->shown_self;
        }
    }
}

static void sum_cycles(const Flow *flow)
{
    for (int i = (int)flow->classic->entries->len; i < (int)flow->nodes->len; i++) {
        struct flow_node *cycle = flow_node(flow, i);
        g_autoptr(GArray) members = flow_members(flow, cycle->cycle);
        for (guint j = 0; j < members->len; j++) {
            const struct flow_node *member = flow_node(flow, g_array_index(members, int, j));
            cycle->ticks += member->part ? member->ticks : 0;
        }
        cycle->shown_self = cycle->part * cycle->ticks;
    }
}

static void pass_along(const Flow *flow, struct flow_arc *arc)
{
    struct flow_node *caller = flow_node(flow, arc->measured.caller);
    const struct flow_node *callee = flow_node(flow, arc->measured.callee),
                           *giver = flow_node(flow, callee->whole);
    if (!caller->part || !callee->part || flow_is_inner(flow, &arc->measured))
        return;
    double self = giver->ticks * ratio(arc->measured.self_weight, giver->self_weight);
    double children =
        giver->children * ratio(arc->measured.children_weight, giver->children_weight);
    arc->self = self * caller->part;
    arc->children = children * caller->part;
    struct flow_node *takers[] = {caller, caller->cycle ? flow_node(flow, caller->whole) : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(takers) && takers[i]; i++) {
        takers[i]->children += self + children;
        takers[i]->shown_children += caller->part * (self + children);
    }
}

static void pass_time_up(const Flow *flow)
{
    for (int component = 0; component < flow->components->count; component++) {
        g_autoptr(GArray) members = members_of(flow, component);
        g_array_sort(members, compare_indices);
        for (guint i = 0; i < members->len; i++) {
            int member = g_array_index(members, int, i);
            for (int j = 0; j < groups_size(flow->callees, member); j++)
                pass_along(flow, flow_arc(flow, groups_row(flow->callees, member, j)));
        }
    }
}

/* On equal time: cycles, names without an underscore, more calls, the name. */
static int compare_nodes(gconstpointer a, gconstpointer b, gpointer data)
{
    const Flow *flow = data;
    int one = *(const int *)a, other = *(const int *)b, entries = (int)flow->classic->entries->len;
    const struct flow_node *first = flow_node(flow, one), *second = flow_node(flow, other);
    double lead =
        (first->shown_self + first->shown_children) - (second->shown_self + second->shown_children);
    if (lead != 0)
        return lead > 0 ? -1 : 1;
    if (one >= entries || other >= entries)
        return (other >= entries) - (one >= entries);
    const char *name = classic_entry(flow->classic, one)->symbol,
               *rival = classic_entry(flow->classic, other)->symbol;
    if ((*name == '_') != (*rival == '_'))
        return *name == '_' ? 1 : -1;
    if (first->calls != second->calls)
        return first->calls > second->calls ? -1 : 1;
    return strcmp(name, rival);
}

static void number_nodes(Flow *flow)
{
    for (int i = 0; i < (int)flow->nodes->len; i++)
        g_array_append_val(flow->order, i);
    g_array_sort_with_data(flow->order, compare_nodes, flow);
    for (int i = 0; i < (int)flow->order->len; i++)
        flow_node(flow, g_array_index(flow->order, int, i))->number = i + 1;
}

Flow *flow_new(const Classic *classic, const GArray *specs)
{
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){.classic = classic,
                   .nodes = g_array_new(FALSE, FALSE, sizeof(struct flow_node)),
                   .arcs = g_array_new(FALSE, FALSE, sizeof(struct flow_arc)),
                   .components_of_cycles = g_array_new(FALSE, FALSE, sizeof(int)),
                   .order = g_array_new(FALSE, FALSE, sizeof(int)),
                   .flat_verdicts = symspec_judge(classic, specs, SYMSPEC_FLAT)};
    take_entries(flow);
    take_arcs(flow, specs);
    add_cycles(flow);
    count_calls(flow);
    choose_shown(flow, specs);
    sum_cycles(flow);
    pass_time_up(flow);
    number_nodes(flow);
    return flow;
}

void flow_free(Flow *flow)
{
    g_array_unref(flow->nodes);
    g_array_unref(flow->arcs);
    groups_free(flow->callers);
    groups_free(flow->callees);
    components_free(flow->components);
    g_array_unref(flow->components_of_cycles);
    g_array_unref(flow->order);
    g_free(flow->flat_verdicts);
    g_free(flow);
}
