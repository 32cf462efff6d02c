/* Adds events and durations to a profile. */
#ifndef IMPORT_TIMELINE_H
#define IMPORT_TIMELINE_H

#include "import/contexts.h"
#include "import/thread.h"

/* Those of the thread that was added last, in time order. `last_wait` ends where the thread does,
 * and is what it waited for then, if anything. */
void timeline_import(Profile *profile, const Contexts *contexts,
                     const struct recorded_thread *recorded, const struct thread_setting *setting,
                     const int *edge_contexts, const struct dwell_event *last_wait);

/* Drops the shortest of the events from index `first` on, so that at most `cap` are left besides
 * those of a trace. */
void timeline_trim(Profile *profile, guint first, guint64 cap);

#endif
