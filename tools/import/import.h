#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/progress.h"
#include "import/capture/runs.h"
#include "import/locate.h"
#include "store/profile.h"

struct import_options {
    struct whereabouts whereabouts;
    struct progress *progress;
    bool skips_timeline;
};

/* Reads a run into a profile, whose derived fields are still to be computed. */
Profile *import_run(const RecordedRun *run, const struct import_options *options, GError **error);

#endif
