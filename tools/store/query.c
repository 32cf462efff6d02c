#include "store/connection.h"
#include "store/schema.h"
#include "store/store.h"

static struct cell cell_of(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return cell_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return cell_real(sqlite3_column_double(statement, column));
    default:
        return cell_text((const char *)sqlite3_column_text(statement, column));
    }
}

static bool write_rows(sqlite3_stmt *statement, FILE *out, enum table_format format)
{
    int status = sqlite3_step(statement);
    int columns = sqlite3_column_count(statement);
    if (!columns || (status != SQLITE_ROW && status != SQLITE_DONE))
        return status == SQLITE_DONE;
    struct table *table = table_begin(out, format);
    for (int i = 0; i < columns; i++)
        table_add_column(table, sqlite3_column_name(statement, i), false);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement))
        for (int i = 0; i < columns; i++)
            table_add(table, cell_of(statement, i));
    table_end(table);
    return status == SQLITE_DONE;
}

static bool fail_query(sqlite3 *database, const char *path, GError **error)
{
    if (sqlite3_errcode(database) == SQLITE_CORRUPT)
        return connection_fail_damaged(path, sqlite3_errmsg(database), error);
    if (sqlite3_errcode(database) == SQLITE_READONLY || sqlite3_errcode(database) == SQLITE_AUTH)
        return fail(error,
                    "the query would change %s, which 'dwell sql' only reads; use a TEMP table",
                    path);
    if (g_str_has_prefix(sqlite3_errmsg(database), "access to view"))
        return fail(error,
                    "%s: 'dwell sql' runs no view that is stored in a file; make it in the query, "
                    "with CREATE TEMP VIEW",
                    sqlite3_errmsg(database));
    return fail(error, "the query failed: %s; 'dwell sql --help' lists the views",
                sqlite3_errmsg(database));
}

/* They stand for the file's own. */
static int keep_views(G_GNUC_UNUSED void *data, int action, const char *name,
                      G_GNUC_UNUSED const char *detail, G_GNUC_UNUSED const char *file,
                      G_GNUC_UNUSED const char *cause)
{
    return action == SQLITE_DROP_TEMP_VIEW && schema_has_view(name) ? SQLITE_DENY : SQLITE_OK;
}

bool store_query(const char *path, const char *sql, FILE *out, enum table_format format,
                 GError **error)
{
    /* Views count on there being one run. */
    g_autoptr(Profile) run = store_read(path, STORE_RUN, error);
    g_autoptr(sqlite3) database = run ? connection_open(path, error) : NULL;
    if (!database)
        return false;
    if (!schema_lay_views(database, run))
        return connection_fail_damaged(path, sqlite3_errmsg(database), error);
    sqlite3_set_authorizer(database, keep_views, NULL);
    while (*sql) {
        g_autoptr(sqlite3_stmt) statement = NULL;
        if (sqlite3_prepare_v2(database, sql, -1, &statement, &sql) != SQLITE_OK ||
            (statement && !write_rows(statement, out, format)))
            return fail_query(database, path, error);
    }
    return true;
}
