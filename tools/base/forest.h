/* Walks a forest that is given by each node's parent, without recursion. */
#ifndef BASE_FOREST_H
#define BASE_FOREST_H

#include <glib.h>

/* Called with `step` 1 on the way down to a node, and with -1 on the way back. */
typedef void forest_visitor(int node, int step, void *data);

/* A root's parent is -1. Siblings come in the order that `order` lists all nodes in, or by index if
 * it is null. Nodes that no root leads to are passed over. */
void forest_walk(const int *parents, const int *order, int count, forest_visitor *visit,
                 void *data);

/* A copy of the member of each row that is its parent's index. */
int *forest_parents(const GArray *rows, size_t parent_offset);

#endif
