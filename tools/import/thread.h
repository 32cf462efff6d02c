/* Adds one recorded thread, with its contexts, to a profile. */
#ifndef IMPORT_THREAD_H
#define IMPORT_THREAD_H

#include "import/catalog.h"

struct thread_setting {
    const struct dwell_header *header;
    const Recording *recording;
    struct regions *regions; /* of the run */
    int process;
    int signal; /* that is known to have ended the process; or zero */
    int clock;  /* counts the run's clocks */
    bool skips_timeline;
    int64_t offset_ns; /* from the recording's clock to the run's */
    uint64_t end_ns;   /* of the process, on the recording's clock; zero if not known */
};

/* Returns the context of each of the thread's edges, or NONE. The root has none. `workers` are
 * those of parallel/workers.h. */
int *thread_import(Profile *profile, Catalog *catalog, const struct recorded_thread *recorded,
                   const struct thread_setting *setting, GArray *workers);

/* The edge of the innermost call that was open at the end; or the root. */
int thread_top_edge(const struct recorded_thread *thread);

/* An instant of the recording, on the run's clock. */
int64_t thread_run_ns(const struct thread_setting *setting, uint64_t ns);

#endif
