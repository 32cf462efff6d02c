/* The strongly connected components of a graph, found without recursion. */
#ifndef BASE_COMPONENTS_H
#define BASE_COMPONENTS_H

#include "base/groups.h"

struct link {
    int from;
    int to;
};

/* No link leads to a component with a higher number. */
typedef struct components {
    int count;
    int *of_node;
    Groups members; /* in the order in which the search met them */
} Components;

/* The search takes nodes by index, and a node's links in their order. */
Components *components_find(const GArray *links, int nodes);
void components_free(Components *components);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Components, components_free)

#endif
