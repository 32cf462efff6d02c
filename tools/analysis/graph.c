#include "analysis/graph.h"

static void clear_vertex(gpointer data)
{
    struct vertex *vertex = data;
    g_array_unref(vertex->callers);
    g_array_unref(vertex->callees);
}

static int compare_arcs(gconstpointer a, gconstpointer b, gpointer profile)
{
    int64_t first = profile_arc(profile, *(const int *)a)->total.cpu_ns;
    int64_t second = profile_arc(profile, *(const int *)b)->total.cpu_ns;
    return (first < second) - (first > second);
}

/* Appends the functions that `start` reaches and that are not marked yet, each after all that it
 * reaches, and marks them. */
static void search(const Profile *profile, const GArray *graph, int start, bool backwards,
                   bool *marked, GArray *found)
{
    struct step {
        int function;
        guint next_arc;
    } first = {start, 0};
    if (marked[start])
        return;
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct step));
    marked[start] = true;
    g_array_append_val(path, first);
    while (path->len) {
        struct step *step = &g_array_index(path, struct step, path->len - 1);
        const struct vertex *vertex = graph_vertex(graph, step->function);
        const GArray *arcs = backwards ? vertex->callers : vertex->callees;
        if (step->next_arc == arcs->len) {
            g_array_append_val(found, step->function);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        const struct arc *arc = profile_arc(profile, g_array_index(arcs, int, step->next_arc++));
        struct step next = {backwards ? arc->caller : arc->callee, 0};
        if (next.function != NONE && arc->calls > 0 && !marked[next.function]) {
            marked[next.function] = true;
            g_array_append_val(path, next);
        }
    }
}

/* Kosaraju's algorithm for strongly connected components. */
static void mark_cycles(const Profile *profile, GArray *graph)
{
    g_autofree bool *seen = g_new0(bool, graph->len + 1);
    g_autofree bool *placed = g_new0(bool, graph->len + 1);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)graph->len; i++)
        search(profile, graph, i, false, seen, order);
    int cycles = 0;
    for (guint i = order->len; i--;) {
        g_array_set_size(members, 0);
        search(profile, graph, g_array_index(order, int, i), true, placed, members);
        if (members->len < 2)
            continue;
        cycles++;
        for (guint j = 0; j < members->len; j++)
            graph_vertex(graph, g_array_index(members, int, j))->cycle = cycles;
    }
}

GArray *graph_build(const Profile *profile)
{
    GArray *graph = g_array_new(FALSE, FALSE, sizeof(struct vertex));
    g_array_set_clear_func(graph, clear_vertex);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        struct vertex vertex = {.callers = g_array_new(FALSE, FALSE, sizeof(int)),
                                .callees = g_array_new(FALSE, FALSE, sizeof(int))};
        g_array_append_val(graph, vertex);
    }
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, arcs); i++)
        g_array_append_val(arcs, i);
    g_array_sort_with_data(arcs, compare_arcs, (gpointer)profile);
    for (guint i = 0; i < arcs->len; i++) {
        int index = g_array_index(arcs, int, i);
        const struct arc *arc = profile_arc(profile, index);
        g_array_append_val(graph_vertex(graph, arc->callee)->callers, index);
        if (arc->caller != NONE)
            g_array_append_val(graph_vertex(graph, arc->caller)->callees, index);
        if (arc->caller == arc->callee)
            calls_add(&graph_vertex(graph, arc->callee)->recursive_calls, arc->calls);
    }
    mark_cycles(profile, graph);
    return graph;
}
