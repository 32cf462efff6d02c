/* How one problem's time changes with the number of threads or ranks that share it. */
#ifndef ANALYSIS_SCALING_H
#define ANALYSIS_SCALING_H

#include "analysis/matching.h"

/* Against the run with the fewest workers. */
struct pace {
    double ns; /* in one repetition */
    double speedup;
    double efficiency; /* from 0 to 100, and beyond */
};

struct scaled_run {
    int profile;
    int workers;
    struct pace pace; /* of its wall time */
};

/* A function's time is that of its busiest worker, on the CPU or waiting for a lock. */
struct scaled_function {
    int key;
    struct pace *paces; /* by run */
    double lost_ns;     /* in the last run, against perfect scaling */
    int stops_at;       /* the first run in which it is inefficient, and matters; or NONE */
};

typedef struct scaling {
    Matching *matching;
    GArray *runs;      /* struct scaled_run, by their workers */
    GArray *functions; /* struct scaled_function; those that lose most come first */
} Scaling;

/* The most threads that were there at once, without those that only waited for others to end. */
int scaling_workers(const Profile *profile);

/* The profiles need their contexts, and must outlive the result. */
Scaling *scaling_new(Profile *const *profiles, int count);
void scaling_free(Scaling *scaling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scaling, scaling_free)

#endif
