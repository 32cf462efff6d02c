/* Processes and threads as one tree, each under the thread that started it. */
#ifndef ANALYSIS_TASKS_H
#define ANALYSIS_TASKS_H

#include "store/profile.h"

struct task {
    int depth;
    int process;
    int thread;  /* NONE in the row of a process */
    int creator; /* a thread, and where it was; NONE if that is not known */
    int context;
    int64_t start_ns, end_ns;
    struct times time; /* UNKNOWN for a process that has no recording */
};

/* An array of struct task, depth first. */
GArray *tasks_build(const Profile *profile);

#endif
