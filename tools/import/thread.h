/* Adds one recorded thread, with its contexts, to a profile. */
#ifndef IMPORT_THREAD_H
#define IMPORT_THREAD_H

#include "import/catalog.h"

struct thread_setting {
    const struct dwell_header *header;
    int process;
    int64_t offset_ns; /* from the recording's clock to the run's */
    uint64_t end_ns;   /* of the process, on the recording's clock; zero if not known */
};

void thread_import(Profile *profile, Catalog *catalog, const struct recorded_thread *recorded,
                   const struct thread_setting *setting);

#endif
