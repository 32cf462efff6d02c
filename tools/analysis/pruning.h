/* The part of the call graph that is worth drawing. */
#ifndef ANALYSIS_PRUNING_H
#define ANALYSIS_PRUNING_H

#include "store/profile.h"

typedef struct pruned {
    GArray *functions; /* indices, by falling total */
    GArray *arcs;      /* the same, between those */
} Pruned;

/* The first `top` of the chosen functions whose total has at least `least`, and the arcs that have
 * a fifth of that; but no more than three for each function. Each keeps its heaviest caller. With a
 * `least` of zero, all arcs stay. */
Pruned *pruning_new(const Profile *profile, const bool *chosen, double least, guint top);
void pruning_free(Pruned *pruned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pruned, pruning_free)

#endif
