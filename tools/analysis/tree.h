/* Calling contexts as a tree, with the equal paths of all threads joined. */
#ifndef ANALYSIS_TREE_H
#define ANALYSIS_TREE_H

#include "analysis/ranking.h"

struct tree_request {
    bool bottom_up;
    /* Top-down, the tree starts at the outermost calls of the chosen functions; bottom-up, at all
     * of their calls. */
    const bool *chosen;
    enum ranking_key key;
    guint depth;          /* levels; zero for all */
    guint top;            /* branches under each row; zero for all */
    double least_percent; /* of the run's CPU time; or, in waiting, of all its time */
};

/* Bottom-up, the costs are those of the function at depth 0, when it was called along this path. */
struct tree_row {
    int depth;
    int function;
    int flags;         /* enum context_flag */
    bool is_recursive; /* folded calls are counted in it */
    struct costs costs;
};

struct tree {
    GArray *rows;      /* struct tree_row, depth first */
    guint left_out;    /* branches that the request cut off */
    bool is_too_large; /* so that rows are missing; only a bottom-up tree can be */
};

struct tree tree_build(const Profile *profile, const struct tree_request *request);

#endif
