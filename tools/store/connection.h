/* SQLite, for the files of this folder. */
#ifndef STORE_CONNECTION_H
#define STORE_CONNECTION_H

#include <sqlite3.h>

#include "store/store.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Opens any file. `*database` is set on failure too, and has the cause. */
bool connection_start(const char *path, int flags, sqlite3 **database);

/* Opens a dwell database of this version, for reading. It has no views. */
sqlite3 *connection_open(const char *path, GError **error);

/* The first statement of `sql`; null on failure. */
sqlite3_stmt *connection_prepare(sqlite3 *database, const char *sql);

bool events_write(sqlite3 *database, const Profile *profile, struct progress *progress);

/* Is false. */
bool connection_fail_damaged(const char *path, const char *cause, GError **error);

#endif
