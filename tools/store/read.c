#include "store/connection.h"
#include "store/store.h"
#include "store/tables.h"

/* False if the value cannot be right. The row is not counted in its table yet. */
static bool read_field(Profile *profile, sqlite3_stmt *statement, int column,
                       const struct field *field, void *row)
{
    void *place = G_STRUCT_MEMBER_P(row, field->offset);
    bool is_null = sqlite3_column_type(statement, column) == SQLITE_NULL;
    if (is_null && !field->optional)
        return false;
    if (field->type == FIELD_TEXT) {
        *(const char **)place =
            profile_keep(profile, (const char *)sqlite3_column_text(statement, column));
        return true;
    }
    int64_t value = sqlite3_column_int64(statement, column);
    if (field->type == FIELD_AMOUNT) {
        *(int64_t *)place = is_null ? UNKNOWN : value;
        return value >= 0;
    }
    if (value < 0 || value > INT_MAX)
        return false;
    *(int *)place = field->type == FIELD_ROW ? (int)value - 1 : (int)value;
    return field->type == FIELD_INT || is_null ||
           (value >= 1 && value <= stored_array(profile, field->target)->len);
}

static bool read_row(Profile *profile, sqlite3_stmt *statement, const struct stored_table *table,
                     void *row)
{
    GArray *array = stored_array(profile, table->array);
    if (sqlite3_column_int64(statement, 0) != array->len + 1)
        return false;
    for (int i = 0; table->fields[i].column; i++)
        if (!read_field(profile, statement, i + 1, &table->fields[i], row))
            return false;
    g_array_append_vals(array, row, 1);
    return true;
}

/* Returns what is wrong, or null. */
static const char *read_table(Profile *profile, sqlite3 *database, const struct stored_table *table)
{
    g_autofree char *columns = stored_columns(table);
    g_autofree char *sql = g_strdup_printf("SELECT %s FROM %s ORDER BY id", columns, table->name);
    g_autofree void *row = g_malloc0(g_array_get_element_size(stored_array(profile, table->array)));
    g_autoptr(sqlite3_stmt) statement = NULL;
    int status = sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    while (statement && (status = sqlite3_step(statement)) == SQLITE_ROW)
        if (!read_row(profile, statement, table, row))
            return "a row holds an impossible value";
    return status == SQLITE_DONE ? NULL : profile_keep(profile, sqlite3_errmsg(database));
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
    /* A view in the place of a table could compute for ever. */
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    g_autoptr(Profile) profile = profile_new();
    const char *fault = NULL;
    for (const struct stored_table *table = stored_tables; table->name && !fault; table++)
        if (is_wanted(table, depth))
            fault = read_table(profile, database, table);
    if (!fault && profile_count(profile, runs) != 1)
        fault = "it describes no run";
    if (fault) {
        connection_fail_damaged(path, fault, error);
        return NULL;
    }
    return g_steal_pointer(&profile);
}
