/* Adds supersteps up by their cost centre, into a profile's centres, portions and causes. */
#ifndef PARALLEL_SUMS_H
#define PARALLEL_SUMS_H

#include "import/parallel/workers.h"

/* A part of a worker's compute time. */
struct labour {
    int worker;
    int edge;
    double ns;
};

/* One worker's superstep. */
struct effort {
    int worker;
    int context; /* of the call that ended it; or NONE */
    double costs[COSTS];
    guint first_labour, labours;
};

struct superstep {
    enum level level;
    const struct effort *efforts;
    int count;
    int slowest; /* the effort with the most compute time */
    int last;    /* the one that arrived last */
    const struct labour *labours;
};

typedef struct sums Sums;

Sums *sums_new(Profile *profile, const GArray *workers);
void sums_add(Sums *sums, const struct superstep *step);

/* Writes the rows, and frees the sums. */
void sums_finish(Sums *sums);

#endif
