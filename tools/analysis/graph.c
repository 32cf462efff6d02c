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

void graph_sort_arcs(const Profile *profile, GArray *arcs)
{
    g_array_sort_with_data(arcs, compare_arcs, (gpointer)profile);
}

Components *graph_components(const Profile *profile)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    for (int i = 0; i < profile_count(profile, arcs); i++) {
        const struct arc *arc = profile_arc(profile, i);
        if (arc->calls > 0)
            g_array_append_vals(links, &(struct link){arc->caller, arc->callee}, 1);
    }
    return components_find(links, profile_count(profile, functions));
}

static void mark_cycles(const Profile *profile, GArray *graph)
{
    g_autoptr(Components) components = graph_components(profile);
    int cycles = 0;
    for (int i = components->count - 1; i >= 0; i--) {
        int size = groups_size(&components->members, i);
        cycles += size > 1;
        for (int j = 0; size > 1 && j < size; j++)
            graph_vertex(graph, groups_row(&components->members, i, j))->cycle = cycles;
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
    graph_sort_arcs(profile, arcs);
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
