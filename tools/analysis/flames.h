/* A tree of calls as the boxes of a flame graph. */
#ifndef ANALYSIS_FLAMES_H
#define ANALYSIS_FLAMES_H

#include "analysis/tree.h"

struct flame {
    int function;
    int depth;
    int64_t start; /* the widths to its left */
    int64_t width;
    int64_t own; /* of that, what no box above it has */
};

/* An array of struct flame, depth first. */
GArray *flames_from_tree(const struct tree *tree, bool bottom_up);

/* The sum of the outermost widths. */
int64_t flames_width(const GArray *flames);

#endif
