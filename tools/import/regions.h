/* The figures of the regions that a program has marked. */
#ifndef IMPORT_REGIONS_H
#define IMPORT_REGIONS_H

#include "import/counts.h"
#include "import/thread.h"

typedef struct regions Regions;

Regions *regions_new(Profile *profile, Catalog *catalog);
void regions_free(Regions *regions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regions, regions_free)

/* Comes before any thread of the recording, as one may have another's regions on its paths. */
void regions_name(Catalog *catalog, const Recording *recording);

/* For the thread that was added last, which ended at `end_ns` of its recording's clock. */
void regions_add_thread(Regions *regions, const struct recorded_thread *thread,
                        const struct thread_setting *setting, const Counts *counts,
                        uint64_t end_ns);

/* Adds the rows for all threads together, and says which marks did not match. */
void regions_finish(Regions *regions);

#endif
