/* The bytes that went from each rank to each other one. */
#ifndef ANALYSIS_PAIRS_H
#define ANALYSIS_PAIRS_H

#include "store/profile.h"

enum { PAIRS_MOST = 20000000 };

struct pair {
    int from, to;
    int64_t bytes;
};

/* An array of struct pair, in order of their ranks, for the calls made under a chosen function.
 * Null if there could be more than `most`. */
GArray *pairs_list(const Profile *profile, const bool *chosen, guint most);

/* Their sums, for blocks of ranks. */
struct matrix {
    int ranks;
    int block; /* how many ranks each has */
    int side;
    int64_t *cells; /* `side` rows of as many; the caller frees them */
};

struct matrix pairs_matrix(const Profile *profile, const GArray *pairs, int largest_side);

#endif
