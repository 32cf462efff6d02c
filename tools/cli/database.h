/* Makes databases, and keeps the default one up to date. */
#ifndef CLI_DATABASE_H
#define CLI_DATABASE_H

#include "import/import.h"
#include "store/store.h"

#define DEFAULT_DATABASE "dwell.db"
#define PREVIOUS_DATABASE DEFAULT_DATABASE STORE_OLD_SUFFIX

/* Imports a run and writes it to `path`. */
Profile *database_import(const RecordedRun *run, const char *path, struct import_options options,
                         GError **error);

/* The same for a program and its gmon.out files, which are ended by null. */
Profile *database_import_gmon(const char *const *operands, const char *path,
                              struct import_options options, GError **error);

/* Imports the newest recorded run if the default database lacks it. */
bool database_refresh(GError **error);

/* After that, sees to it that the previous database has the run before. */
bool database_refresh_previous(GError **error);

/* Tells the user if the run was chosen among several. */
void database_mention_older_runs(const RecordedRun *run);

#endif
