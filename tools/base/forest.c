#include "base/forest.h"

void forest_walk(const int *parents, const int *order, int count, forest_visitor *visit, void *data)
{
    /* Both are by, and hold, a node plus one. The first has the roots at 0. */
    g_autofree int *first_child = g_new0(int, (gsize)count + 1);
    g_autofree int *next_sibling = g_new0(int, (gsize)count + 1);
    for (int i = count - 1; i >= 0; i--) {
        int node = order ? order[i] : i;
        next_sibling[node + 1] = first_child[parents[node] + 1];
        first_child[parents[node] + 1] = node + 1;
    }
    for (int at = 0; at || first_child[0];) {
        int child = first_child[at];
        if (child) {
            first_child[at] = next_sibling[child];
            visit(child - 1, 1, data);
            at = child;
        } else {
            visit(at - 1, -1, data);
            at = parents[at - 1] + 1;
        }
    }
}

int *forest_parents(const GArray *rows, size_t parent_offset)
{
    size_t size = g_array_get_element_size((GArray *)rows);
    int *parents = g_new(int, rows->len + 1);
    for (guint i = 0; i < rows->len; i++)
        parents[i] = G_STRUCT_MEMBER(int, rows->data + i * size, parent_offset);
    return parents;
}
