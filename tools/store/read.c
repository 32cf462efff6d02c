#include "store/connection.h"
#include "store/pages.h"
#include "store/store.h"
#include "store/tables.h"

enum { MOST_NOTES = 1000 };

struct reader {
    sqlite3 *database;
    Profile *profile;
    gsize text_bytes;
};

/* Rows that share their pages could hold far more text than the file. In UTF-16 it can shrink. */
static bool read_text(struct reader *reader, sqlite3_stmt *statement, int column, const char **text)
{
    *text = profile_keep(reader->profile, (const char *)sqlite3_column_text(statement, column));
    reader->text_bytes += (gsize)sqlite3_column_bytes(statement, column);
    return reader->text_bytes <= 2 * pages_bytes_read(reader->database);
}

/* False if the value cannot be right. The row is not counted in its table yet. */
static bool read_field(struct reader *reader, sqlite3_stmt *statement, int column,
                       const struct field *field, void *row)
{
    void *place = G_STRUCT_MEMBER_P(row, field->offset);
    int type = sqlite3_column_type(statement, column);
    bool is_null = type == SQLITE_NULL;
    if (is_null ? !field->optional
                : type != (field->type == FIELD_TEXT ? SQLITE_TEXT : SQLITE_INTEGER))
        return false;
    if (field->type == FIELD_TEXT)
        return read_text(reader, statement, column, place);
    int64_t value = sqlite3_column_int64(statement, column);
    if (field->type == FIELD_AMOUNT) {
        *(int64_t *)place = is_null ? UNKNOWN : value;
        return value >= 0;
    }
    if (value < 0 || value > INT_MAX)
        return false;
    *(int *)place = field->type == FIELD_ROW ? (int)value - 1 : (int)value;
    return field->type == FIELD_INT || is_null ||
           (value >= 1 && value <= stored_array(reader->profile, field->target)->len);
}

static bool read_row(struct reader *reader, sqlite3_stmt *statement,
                     const struct stored_table *table, void *row)
{
    GArray *array = stored_array(reader->profile, table->array);
    if (sqlite3_column_int64(statement, 0) != array->len + 1)
        return false;
    for (int i = 0; table->fields[i].column; i++)
        if (!read_field(reader, statement, i + 1, &table->fields[i], row))
            return false;
    g_array_append_vals(array, row, 1);
    return true;
}

/* Returns what is wrong, or null. */
static const char *read_table(struct reader *reader, const struct stored_table *table)
{
    g_autofree char *columns = stored_columns(table);
    g_autofree char *sql = g_strdup_printf("SELECT %s FROM %s ORDER BY id", columns, table->name);
    g_autofree void *row =
        g_malloc0(g_array_get_element_size(stored_array(reader->profile, table->array)));
    g_autoptr(sqlite3_stmt) statement = NULL;
    int status = sqlite3_prepare_v2(reader->database, sql, -1, &statement, NULL);
    while (statement && (status = sqlite3_step(statement)) == SQLITE_ROW)
        if (!read_row(reader, statement, table, row))
            return "a row holds an impossible value";
    return status == SQLITE_DONE ? NULL
                                 : profile_keep(reader->profile, sqlite3_errmsg(reader->database));
}

/* Returns what is wrong, or null. */
static const char *check_shape(const Profile *profile)
{
    if (profile_count(profile, runs) != 1)
        return "it does not describe one run";
    if (profile_count(profile, notes) > MOST_NOTES)
        return "it has too many notes";
    g_autofree int *depths = g_new(int, profile->contexts->len);
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        int parent = profile_context(profile, i)->parent;
        depths[i] = parent == NONE ? 1 : depths[parent] + 1;
        if (depths[i] > PROFILE_DEEPEST)
            return "its contexts are too deep";
    }
    return NULL;
}

static bool is_wanted(const struct stored_table *table, enum store_depth depth)
{
    if (depth == STORE_RUN)
        return table->array == offsetof(Profile, runs);
    return depth == STORE_WHOLE || !table->is_detail;
}

Profile *store_read(const char *path, enum store_depth depth, GError **error)
{
    g_autoptr(sqlite3) database = connection_open(path, error);
    if (!database)
        return NULL;
    g_autoptr(Profile) profile = profile_new();
    struct reader reader = {.database = database, .profile = profile};
    const char *fault = NULL;
    for (const struct stored_table *table = stored_tables; table->name && !fault; table++)
        if (is_wanted(table, depth))
            fault = read_table(&reader, table);
    if (!fault)
        fault = check_shape(profile);
    if (fault) {
        connection_fail_damaged(path, fault, error);
        return NULL;
    }
    return g_steal_pointer(&profile);
}
