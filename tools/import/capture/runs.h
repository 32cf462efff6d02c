/* Finds runs on disk. A run is a folder of recordings. */
#ifndef CAPTURE_RUNS_H
#define CAPTURE_RUNS_H

#include "base/error.h"
#include "dwell_recording.h"

/* Where `dwell run` keeps line counts, in the run's folder. */
#define RUNS_COVERAGE_NAME "coverage.txt"

struct run_file {
    char *path;
    guint64 start_unix_ns; /* G_MAXUINT64 if its header cannot be read */
};

typedef struct recorded_run {
    char *name;
    char *folder;
    GArray *files;    /* struct run_file, oldest first */
    guint older_runs; /* beside it, where it was chosen as the newest */
} RecordedRun;

/* The folder that programs record into: DWELL_OUTPUT, or dwell.out. */
const char *runs_default_folder(void);

/* `path` names a recording, a run, or a folder of runs, of which the newest is taken. */
RecordedRun *runs_find(const char *path, GError **error);

/* The runs in a folder, the newest first. */
GPtrArray *runs_list(const char *folder);

/* Moves the files of `more` to `run`, if both are parts of one run. */
bool runs_join(RecordedRun *run, RecordedRun *more, GError **error);

/* When the first process started; zero if that is not known. */
guint64 runs_start_unix_ns(const RecordedRun *run);

/* Deletes the oldest finished runs that `dwell run` made in `folder`, so that `kept` are left. */
void runs_prune(const char *folder, guint kept);

void runs_free(RecordedRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordedRun, runs_free)

#endif
