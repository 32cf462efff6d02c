/* Makes databases, and keeps the default one up to date. */
#ifndef CLI_DATABASE_H
#define CLI_DATABASE_H

#include "import/capture/runs.h"
#include "import/locate.h"
#include "store/profile.h"

#define DEFAULT_DATABASE "dwell.db"

/* Imports a run and writes it to `path`. `whereabouts` may be null. */
Profile *database_import(const RecordedRun *run, const char *path,
                         const struct whereabouts *whereabouts, GError **error);

/* Imports the newest recorded run if the default database lacks it. */
bool database_refresh(GError **error);

/* Tells the user if the run was chosen among several. */
void database_mention_older_runs(const RecordedRun *run);

#endif
