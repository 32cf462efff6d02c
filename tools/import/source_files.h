/* Adds source files to a profile, with their text as it was at the run. */
#ifndef IMPORT_SOURCE_FILES_H
#define IMPORT_SOURCE_FILES_H

#include "import/locate.h"
#include "store/profile.h"

/* Source files as they were at some moment. */
typedef struct snapshot Snapshot;

Snapshot *snapshot_new(void);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* Reads a file now, unless the snapshot is very large already. */
void snapshot_add_file(Snapshot *snapshot, const char *path);

/* Takes the texts of an earlier import of the same run. */
void snapshot_add_profile(Snapshot *snapshot, const Profile *profile);

typedef struct source_files SourceFiles;

/* `snapshot` may be null. `built_ns` is when the newest instrumented binary was. */
SourceFiles *source_files_new(Profile *profile, const Locator *locator, const Snapshot *snapshot,
                              int64_t built_ns);
void source_files_free(SourceFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFiles, source_files_free)

/* The index of the source that a compiler knew by `path`; NONE for null. */
int source_files_add(SourceFiles *files, const char *path);

/* A regular file within the limit on sources. */
GBytes *source_files_read(const char *path, GError **error);

#endif
