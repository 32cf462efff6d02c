/* Decides which context each sample and each wait belongs to. The edge that it names is only a
 * start: the code that ran may be a leaf with no frame, a function between its hook and its
 * `ret`, a library, or dwell's own. */
#ifndef IMPORT_ATTRIBUTE_H
#define IMPORT_ATTRIBUTE_H

#include "import/contexts.h"

/* Adds waits and sample counts to the tallies, and returns the samples as struct tallied_sample.
 * `*merged_ns` is set to the CPU time that the totals of merged arcs were added up from. */
GArray *attribute_samples(Contexts *contexts, const struct recorded_thread *thread, double tick_ns,
                          double *merged_ns);

#endif
