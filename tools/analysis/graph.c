#include "analysis/graph.h"

#include "analysis/ranking.h"

void graph_sort_arcs(const Profile *profile, GArray *arcs)
{
    g_autofree int64_t *totals = g_new(int64_t, profile->arcs->len + 1);
    for (int i = 0; i < profile_count(profile, arcs); i++)
        totals[i] = profile_arc(profile, i)->total.cpu_ns;
    ranking_sort(arcs, totals);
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

static void mark_cycles(const Profile *profile, Graph *graph)
{
    g_autoptr(Components) components = graph_components(profile);
    int cycles = 0;
    for (int i = components->count - 1; i >= 0; i--) {
        int size = groups_size(&components->members, i);
        cycles += size > 1;
        for (int j = 0; size > 1 && j < size; j++)
            graph->vertices[groups_row(&components->members, i, j)].cycle = cycles;
    }
}

/* `links` are those of `arcs`, in the same order. */
static Groups *group_arcs(const GArray *links, size_t end, const GArray *arcs, int count)
{
    Groups *groups = groups_new(links, end, count);
    for (int i = 0; i < groups->starts[count]; i++)
        groups->rows[i] = g_array_index(arcs, int, groups->rows[i]);
    return groups;
}

Graph *graph_build(const Profile *profile)
{
    int count = profile_count(profile, functions);
    Graph *graph = g_new(Graph, 1);
    graph->vertices = g_new0(struct vertex, (gsize)count + 1);
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, arcs); i++)
        g_array_append_val(arcs, i);
    graph_sort_arcs(profile, arcs);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    for (guint i = 0; i < arcs->len; i++) {
        const struct arc *arc = profile_arc(profile, g_array_index(arcs, int, i));
        g_array_append_vals(links, &(struct link){arc->caller, arc->callee}, 1);
        if (arc->caller == arc->callee)
            calls_add(&graph->vertices[arc->callee].recursive_calls, arc->calls);
    }
    graph->callers = group_arcs(links, offsetof(struct link, to), arcs, count);
    graph->callees = group_arcs(links, offsetof(struct link, from), arcs, count);
    mark_cycles(profile, graph);
    return graph;
}

void graph_free(Graph *graph)
{
    g_free(graph->vertices);
    groups_free(graph->callers);
    groups_free(graph->callees);
    g_free(graph);
}
