/* The call graph: each function's arcs, and its cycles of mutual recursion. */
#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H

#include "base/components.h"
#include "store/profile.h"

struct vertex {
    /* Indices of arcs, by falling total time. */
    GArray *callers;
    GArray *callees;
    int64_t recursive_calls; /* directly from itself */
    int cycle;               /* counts from 1; zero outside any cycle of two or more functions */
};

/* An array of struct vertex, by the index of the function. */
GArray *graph_build(const Profile *profile);

/* Sorts indices of arcs by falling total time. */
void graph_sort_arcs(const Profile *profile, GArray *arcs);

/* Of the functions, by the arcs that have calls. */
Components *graph_components(const Profile *profile);

static inline struct vertex *graph_vertex(const GArray *graph, int function)
{
    return &g_array_index(graph, struct vertex, function);
}

#endif
