/* Turns what a thread's perf events counted into the counts of its contexts and regions. */
#ifndef IMPORT_COUNTS_H
#define IMPORT_COUNTS_H

#include "import/contexts.h"

typedef struct counts Counts;

/* Adds the counters to the profile, and gives each context its own counts. The contexts must have
 * their times. Null if the thread has no counts. */
Counts *counts_divide(Profile *profile, Contexts *contexts, const struct recorded_thread *thread,
                      const Recording *recording);
void counts_free(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_free)

/* These two take null. `indices` has each tally's context. */
void counts_publish_hits(const Counts *counts, const int *indices);
void counts_add_region(const Counts *counts, uint64_t id, int64_t sums[MOST_COUNTERS]);

/* Says which of the run's counters were scaled. */
void counts_remark(Profile *profile);

#endif
