/* Aligns the clocks of hosts more closely than their times of day do: workers leave a barrier at
 * about one instant. */
#ifndef PARALLEL_CLOCKS_H
#define PARALLEL_CLOCKS_H

#include "import/parallel/meetings.h"

typedef struct clocks Clocks;

Clocks *clocks_align(const GArray *workers, int count);
void clocks_free(Clocks *clocks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clocks, clocks_free)

/* What to add to an instant of that clock. */
int64_t clocks_correction(const Clocks *clocks, int clock, int64_t ns);

/* Corrects the instants of the profile's processes, threads and events. `of_processes` has the
 * clock of each. */
void clocks_apply(const Clocks *clocks, const GArray *of_processes, Profile *profile);

#endif
