#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/progress.h"
#include "import/capture/runs.h"
#include "store/profile.h"

/* Reads a run into a profile, whose derived fields are still to be computed. `search` lists
 * folders where binaries may have moved. */
Profile *import_run(const RecordedRun *run, const char *const *search, struct progress *progress,
                    GError **error);

#endif
