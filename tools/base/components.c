/* Tarjan's algorithm. */
#include "base/components.h"

struct visit {
    int place; /* in `open`, plus one; zero until it is met */
    int reach; /* the lowest such place that it leads to */
    int next_link;
    int parent;
};

struct search {
    const GArray *links;
    const Groups *outgoing;
    struct visit *visits;
    int *open;
    int open_count;
    Components *found;
};

static void meet(struct search *search, int node, int parent)
{
    search->open[search->open_count++] = node;
    search->visits[node] = (struct visit){search->open_count, search->open_count, 0, parent};
}

static void close_component(struct search *search, int first)
{
    Components *found = search->found;
    int end = found->members.starts[found->count];
    for (int i = first; i < search->open_count; i++) {
        found->members.rows[end++] = search->open[i];
        found->of_node[search->open[i]] = found->count;
        search->visits[search->open[i]].reach = INT_MAX;
    }
    search->open_count = first;
    found->members.starts[++found->count] = end;
}

static void search_from(struct search *search, int node)
{
    meet(search, node, -1);
    while (node >= 0) {
        struct visit *visit = &search->visits[node];
        if (visit->next_link == groups_size(search->outgoing, node)) {
            if (visit->reach == visit->place)
                close_component(search, visit->place - 1);
            node = visit->parent;
            continue;
        }
        int link = groups_row(search->outgoing, node, visit->next_link);
        int next = g_array_index(search->links, struct link, link).to;
        if (search->visits[next].place) {
            visit->reach = MIN(visit->reach, search->visits[next].reach);
            visit->next_link++;
        } else {
            meet(search, next, node);
            node = next;
        }
    }
}

Components *components_find(const GArray *links, int nodes)
{
    gsize size = (gsize)nodes + 1;
    g_autoptr(Groups) outgoing = groups_new(links, offsetof(struct link, from), nodes);
    g_autofree struct visit *visits = g_new0(struct visit, size);
    g_autofree int *open = g_new(int, size);
    Components *found = g_new(Components, 1);
    *found = (Components){0, g_new(int, size), {g_new0(int, size), g_new(int, size)}};
    struct search search = {links, outgoing, visits, open, 0, found};
    for (int node = 0; node < nodes; node++)
        if (!visits[node].place)
            search_from(&search, node);
    return found;
}

void components_free(Components *components)
{
    g_free(components->of_node);
    g_free(components->members.starts);
    g_free(components->members.rows);
    g_free(components);
}
