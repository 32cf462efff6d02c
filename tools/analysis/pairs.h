/* The bytes that went from each rank to each other one. */
#ifndef ANALYSIS_PAIRS_H
#define ANALYSIS_PAIRS_H

#include "store/profile.h"

struct pair {
    int from, to;
    int64_t bytes;
};

/* An array of struct pair, in order of their ranks, for the calls made under a chosen function.
 * Null if there could be more than `most`. */
GArray *pairs_list(const Profile *profile, const bool *chosen, guint most);

/* Sums them up for blocks of `block` ranks, into `side` rows of as many cells. */
int64_t *pairs_matrix(const GArray *pairs, int block, int side);

#endif
