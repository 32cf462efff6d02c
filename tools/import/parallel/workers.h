/* Keeps what the threads of all recordings say of their supersteps, until all have been read. */
#ifndef PARALLEL_WORKERS_H
#define PARALLEL_WORKERS_H

#include "import/contexts.h"
#include "import/thread.h"

/* A context that has a part of the time in another's pool. */
struct heir {
    int owner; /* an edge */
    int context;
    double part;
};

/* By owner. */
int workers_compare_heirs(gconstpointer a, gconstpointer b);

struct worker {
    int thread;
    int process;
    int rank;  /* the thread's own; or UNKNOWN */
    int clock; /* an index; the first recording's is zero */
    int64_t offset_ns;
    double compute_part; /* of what it recorded as compute time, the rest being hooks */
    GByteArray *steps;
    int *contexts; /* by edge; or NONE */
    int *owners;   /* by edge: the first edge to its context */
    GArray *heirs; /* by owner */
};

/* An array of struct worker. */
GArray *workers_new(void);

static inline const struct worker *worker_at(const GArray *workers, int index)
{
    return &g_array_index(workers, struct worker, index);
}

/* What the import of a thread has found. */
struct worker_source {
    const struct recorded_thread *recorded;
    const struct thread_setting *setting;
    const Contexts *contexts;
    const GArray *samples;     /* struct tallied_sample */
    const int *tally_contexts; /* by tally */
    const int *edge_contexts;  /* by edge */
    int thread;
};

/* Adds the thread's rank and traffic to the profile, and the thread to `workers` if it is one. */
void workers_add(GArray *workers, Profile *profile, const struct worker_source *source);

#endif
