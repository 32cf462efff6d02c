#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/progress.h"
#include "import/capture/runs.h"
#include "import/source_files.h"
#include "store/profile.h"

struct import_options {
    struct whereabouts whereabouts;
    struct progress *progress;
    const Snapshot *snapshot; /* or null */
    bool skips_timeline;
    bool skips_code; /* lines, source text and coverage */
};

/* Reads a run into a profile, whose derived fields are still to be computed. */
Profile *import_run(const RecordedRun *run, const struct import_options *options, GError **error);

#endif
