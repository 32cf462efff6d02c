/* The call graph: each function's arcs, and its cycles of mutual recursion. */
#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H

#include "base/components.h"
#include "store/profile.h"

struct vertex {
    int64_t recursive_calls; /* directly from itself */
    int cycle;               /* counts from 1; zero outside any cycle of two or more functions */
};

/* Each member goes by the index of the function. */
typedef struct graph {
    struct vertex *vertices;
    /* Indices of arcs, by falling total time. */
    Groups *callers;
    Groups *callees;
} Graph;

Graph *graph_build(const Profile *profile);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* Sorts indices of arcs by falling total time. */
void graph_sort_arcs(const Profile *profile, GArray *arcs);

/* Of the functions, by the arcs that have calls. */
Components *graph_components(const Profile *profile);

#endif
