#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "store/insert.h"
#include "store/schema.h"
#include "store/store.h"
#include "store/tables.h"

static void bind_field(sqlite3_stmt *statement, int parameter, const struct field *field,
                       const void *row)
{
    const void *place = (const char *)row + field->offset;
    if (field->type == FIELD_TEXT) {
        sqlite3_bind_text(statement, parameter, *(const char *const *)place, -1, SQLITE_STATIC);
        return;
    }
    if (field->type == FIELD_BYTES) {
        gsize size;
        const void *bytes = g_bytes_get_data(*(GBytes *const *)place, &size);
        sqlite3_bind_blob64(statement, parameter, size ? bytes : "", size, SQLITE_STATIC);
        return;
    }
    if (field->type == FIELD_REAL) {
        if (*(const double *)place >= 0)
            sqlite3_bind_double(statement, parameter,
                                MIN(*(const double *)place, STORE_LARGEST_REAL));
        else
            sqlite3_bind_null(statement, parameter);
        return;
    }
    int64_t value = field->type == FIELD_AMOUNT ? *(const int64_t *)place : *(const int *)place;
    if (field->optional && value < 0)
        sqlite3_bind_null(statement, parameter);
    else
        sqlite3_bind_int64(statement, parameter, MAX(value, 0) + (field->type == FIELD_ROW));
}

struct filling {
    const struct field *fields;
    int width;
    const char *rows;
    size_t row_size;
};

static void bind_row(sqlite3_stmt *statement, int parameter, size_t row, const void *data)
{
    const struct filling *filling = data;
    for (int i = 0; i < filling->width; i++)
        bind_field(statement, parameter + i, &filling->fields[i],
                   filling->rows + row * filling->row_size);
}

static bool write_table(sqlite3 *database, const Profile *profile, const struct stored_table *table,
                        struct progress *progress)
{
    g_autofree char *columns = stored_columns(profile, table);
    g_autofree char *into = g_strdup_printf("%s (%s)", table->name, columns);
    GArray *array = stored_array(profile, table->array);
    struct filling filling = {table->fields, 0, array->data, g_array_get_element_size(array)};
    while (stored_field_is_used(profile, &table->fields[filling.width]))
        filling.width++;
    return insert_rows(database,
                       &(struct insertion){into, filling.width, array->len, bind_row, &filling},
                       progress);
}

static bool fill(sqlite3 *database, const Profile *profile, struct progress *progress)
{
    static const char preamble[] = "PRAGMA journal_mode = OFF;"
                                   "PRAGMA application_id = " G_STRINGIFY(
                                       STORE_APPLICATION_ID) ";"
                                                             "PRAGMA user_version = " G_STRINGIFY(
                                                                 STORE_SCHEMA_VERSION) "; BEGIN";
    if (sqlite3_exec(database, preamble, NULL, NULL, NULL) != SQLITE_OK ||
        !schema_create(database, profile))
        return false;
    for (const struct stored_table *table = stored_tables; table->name; table++)
        if (!write_table(database, profile, table, progress))
            return false;
    return events_write(database, profile, progress) &&
           sqlite3_exec(database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK;
}

static bool write_new_file(const char *path, const Profile *profile, struct progress *progress,
                           GError **error)
{
    g_autoptr(sqlite3) database = NULL;
    if (connection_start(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &database) &&
        fill(database, profile, progress))
        return true;
    return fail(error, "%s; name another place with -o", sqlite3_errmsg(database));
}

/* The name to write under, which is this process's own. Removes what killed imports have left. */
static char *prepare_draft(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *prefix = g_strdup_printf("%s.new-%s-", name, g_get_host_name());
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        guint64 pid;
        if (!g_str_has_prefix(entry, prefix) ||
            !g_ascii_string_to_unsigned(entry + strlen(prefix), 10, 1, INT_MAX, &pid, NULL))
            continue;
        g_autofree char *draft = g_build_filename(folder, entry, NULL);
        if ((pid_t)pid == getpid() || (kill((pid_t)pid, 0) != 0 && errno == ESRCH))
            g_unlink(draft);
    }
    return g_strdup_printf("%s/%s%d", folder, prefix, getpid());
}

bool store_check_destination(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    GStatBuf status;
    if (g_access(folder, W_OK | X_OK) != 0)
        return fail(error, "cannot write %s: %s; name another place with -o", path,
                    g_strerror(errno));
    if (g_stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || (status.st_size > 0 && !store_is_database(path))))
        return fail(
            error,
            "%s is not a dwell database, and is left as it is; move it, or name another with -o",
            path);
    return true;
}

/* Importing a run again must not push the run before it out. */
static bool keep_previous(const char *path, const Profile *profile)
{
    if (!store_is_database(path))
        return true;
    g_autoptr(Profile) previous = store_read(path, STORE_RUN, NULL);
    if (previous && strcmp(profile_run(previous, 0)->name, profile_run(profile, 0)->name) == 0)
        return true;
    g_autofree char *old = g_strconcat(path, STORE_OLD_SUFFIX, NULL);
    g_unlink(old);
    return link(path, old) == 0 || g_rename(path, old) == 0 || errno == ENOENT;
}

bool store_write(const char *path, const Profile *profile, struct progress *progress,
                 GError **error)
{
    if (!store_check_destination(path, error))
        return false;
    g_autofree char *fresh = prepare_draft(path);
    if (!write_new_file(fresh, profile, progress, error)) {
        g_prefix_error(error, "cannot write %s: ", path);
        g_unlink(fresh);
        return false;
    }
    if (keep_previous(path, profile) && g_rename(fresh, path) == 0)
        return true;
    error_set(error, "cannot replace %s: %s; name another place with -o", path, g_strerror(errno));
    g_unlink(fresh);
    return false;
}
