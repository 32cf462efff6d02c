/* The repetitions of a run, with what `dwell run` learnt of each. */
#ifndef IMPORT_REPETITIONS_H
#define IMPORT_REPETITIONS_H

#include "import/processes.h"

typedef struct repetitions Repetitions;

Repetitions *repetitions_new(Profile *profile, const char *run_folder);
void repetitions_free(Repetitions *repetitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repetitions, repetitions_free)

/* Each recording is expected, oldest first, before any is imported. */
void repetitions_expect(Repetitions *repetitions, const struct dwell_header *header);

/* Gets `processes` ready for that of a recording. */
void repetitions_enter(Repetitions *repetitions, Processes *processes,
                       const struct dwell_header *header);

/* Fills in their wall times, and the run's command and resources. */
void repetitions_finish(const Repetitions *repetitions);

#endif
