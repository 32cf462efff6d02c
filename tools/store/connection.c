#include "store/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dwell_recording.h"
#include "store/pages.h"
#include "store/schema.h"
#include "store/tables.h"

/* The start of a file in SQLite's format. Its numbers are big-endian. */
struct sqlite_header {
    char magic[16];
    guint8 unread[44];
    guint32 user_version;
    guint32 unread_too;
    guint32 application_id;
};

/* In bytes: a row that is read or a value that a query makes, and all that SQLite holds. It sorts
 * on disk. */
enum { LONGEST_VALUE = 32 << 20, MOST_HELD = 128 << 20 };

/* Returns how much of the header there is, or -1. */
static ssize_t read_header(const char *path, struct sqlite_header *header)
{
    *header = (struct sqlite_header){0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return -1;
    ssize_t size = read(file, header, sizeof *header);
    int cause = errno;
    close(file);
    errno = cause;
    return size;
}

static bool has_sqlite_magic(const struct sqlite_header *header)
{
    return memcmp(header->magic, "SQLite format 3", sizeof header->magic) == 0;
}

static bool has_our_id(const struct sqlite_header *header)
{
    return has_sqlite_magic(header) &&
           GUINT32_FROM_BE(header->application_id) == STORE_APPLICATION_ID;
}

bool store_is_database(const char *path)
{
    struct sqlite_header header;
    return read_header(path, &header) > 0 && has_our_id(&header);
}

bool connection_fail_damaged(const char *path, const char *cause, GError **error)
{
    return fail(error,
                "%s is truncated or damaged (%s); make it again with 'dwell import' or 'dwell run'",
                path, cause);
}

static bool check_header(const char *path, GError **error)
{
    struct sqlite_header header;
    ssize_t size = read_header(path, &header);
    if (size < 0 && errno == ENOENT)
        return fail(error, "%s does not exist; make it with 'dwell run -o %s PROGRAM'", path, path);
    if ((size < 0 && errno == EISDIR) || memcmp(header.magic, DWELL_RECORDING_MAGIC, 8) == 0)
        return fail(error, "%s is %s, not a database; make one with 'dwell import %s'", path,
                    size < 0 ? "a folder" : "a recording", path);
    if (size < 0)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    if (size == 0)
        return fail(error, "%s is empty; make it again with 'dwell import' or 'dwell run'", path);
    if (has_sqlite_magic(&header) && size < (ssize_t)sizeof header)
        return connection_fail_damaged(path, "it ends inside its header", error);
    if (!has_our_id(&header))
        return fail(error,
                    "%s is not a dwell database; name one that 'dwell run' or 'dwell import' wrote",
                    path);
    guint32 version = GUINT32_FROM_BE(header.user_version);
    if (version > STORE_SCHEMA_VERSION)
        return fail(
            error,
            "%s has schema version %u, from a newer dwell; this one reads up to %d, so upgrade it",
            path, version, STORE_SCHEMA_VERSION);
    return true;
}

bool connection_start(const char *path, int flags, sqlite3 **database)
{
    /* SQLite gives names such as "file:x" and ":memory:" a meaning of their own. */
    g_autofree char *plain =
        g_path_is_absolute(path) ? g_strdup(path) : g_strconcat("./", path, NULL);
    return sqlite3_open_v2(plain, database, flags | SQLITE_OPEN_NOMUTEX, pages_file_system()) ==
           SQLITE_OK;
}

sqlite3 *connection_open(const char *path, GError **error)
{
    if (!check_header(path, error))
        return NULL;
    sqlite3_hard_heap_limit64(MOST_HELD);
    g_autoptr(sqlite3) database = NULL;
    g_autofree char *fault = connection_start(path, SQLITE_OPEN_READONLY, &database)
                                 ? schema_load(database)
                                 : g_strdup(sqlite3_errmsg(database));
    if (fault) {
        connection_fail_damaged(path, fault, error);
        return NULL;
    }
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    return g_steal_pointer(&database);
}

sqlite3_stmt *connection_prepare(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    return statement;
}
