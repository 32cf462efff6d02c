/* What changed from one run to another. All figures are those of one repetition, on average. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/matching.h"
#include "analysis/noise.h"

enum { OLD, NEW, SIDES };

/* A function, or a path of calls that ends in one. */
struct diff_row {
    int key;
    int parent; /* of a path; or NONE */
    bool is_in[SIDES];
    struct difference self, total;
    double calls[SIDES];                 /* UNKNOWN for code that is known only from samples */
    double counts[SIDES][MOST_COUNTERS]; /* its own, by the counters of the comparison */
};

typedef struct diff {
    Profile *profiles[SIDES];
    Matching *matching;
    int repetitions[SIDES];
    int counter_count;
    int counters[MOST_COUNTERS][SIDES]; /* those that both runs have */
    struct diff_row whole;
    struct difference wall;
    GArray *functions; /* struct diff_row, by key */
    GArray *paths;     /* the same, parents first */
} Diff;

/* The profiles need their contexts, and must outlive the result. `threads` tells which of each
 * one's to take. */
Diff *diff_new(Profile *const profiles[SIDES], bool *const threads[SIDES]);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

static inline const struct diff_row *diff_row_at(const GArray *rows, int index)
{
    return &g_array_index(rows, struct diff_row, index);
}

const struct function *diff_function(const Diff *diff, int key);

/* Indices of `rows`, for the keys that are `chosen`. Changes in self time that are beyond the noise
 * come first, the largest first; then the others, by how close they come. */
GArray *diff_rank(const GArray *rows, const bool *chosen);

/* The keys of the chosen functions that are in both runs, and whose total has grown by more than
 * `percent` and than the noise; the largest growth first. */
GArray *diff_regressions(const Diff *diff, const bool *chosen, double percent);

bool diff_is_regression(struct difference difference, double percent);

#endif
