#include "store/schema.h"

#include <string.h>

#include "schema.sql.h"
#include "store/connection.h"

#define VIEW_START "\nCREATE VIEW "
#define LIST_TABLES "SELECT name FROM sqlite_master WHERE type LIKE 'table'"

enum { MOST_ENTRIES = 1000, LONGEST_ENTRY = 65536, MOST_SCHEMA_BYTES = 32 << 20 };

/* Of PRAGMA table_xinfo. */
enum { COLUMN_NAME = 1, COLUMN_KEY = 5, COLUMN_HIDDEN = 6, HIDDEN_COMPUTED = 2 };

/* `match` has a table's alias, and what its columns start with. */
static gboolean add_counter_columns(const GMatchInfo *match, GString *sql, gpointer data)
{
    const Profile *profile = data;
    g_autofree char *table = g_match_info_fetch(match, 1), *kind = g_match_info_fetch(match, 2);
    for (int i = 0; i < profile_count(profile, counters); i++)
        g_string_append_printf(sql, ", %s.%s_%d AS %s_%s", table, kind, i + 1, kind,
                               profile_counter(profile, i)->name);
    int terms[2];
    for (const struct ratio *ratio = counters_ratios; ratio->name; ratio++)
        if (profile_has_ratio(profile, ratio, terms))
            g_string_append_printf(sql, ", %d.0 * %s.%s_%d / %s.%s_%d AS %s_%s", ratio->factor,
                                   table, kind, terms[0] + 1, table, kind, terms[1] + 1, kind,
                                   ratio->name);
    return FALSE;
}

static char *schema_for(const Profile *profile)
{
    if (!profile || !profile->counters->len)
        return g_strdup(schema);
    g_autoptr(GRegex) mark = g_regex_new("/\\* counters: (\\w+)\\.(\\w+) \\*/", 0, 0, NULL);
    return g_regex_replace_eval(mark, schema, -1, 0, 0, add_counter_columns, (gpointer)profile,
                                NULL);
}

bool schema_create(sqlite3 *database, const Profile *profile)
{
    g_autofree char *sql = schema_for(profile);
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

struct loading {
    sqlite3 *database;
    sqlite3_int64 most_bytes;
    bool is_too_large;
};

/* SQLite lists the schema, and then selects from the file's statistics, whose columns could be
 * computed ones. It does without them if it is stopped. */
static int watch_loading(void *data)
{
    struct loading *loading = data;
    for (sqlite3_stmt *step = NULL; (step = sqlite3_next_stmt(loading->database, step));) {
        if (!sqlite3_stmt_busy(step))
            continue;
        if (g_strcmp0(sqlite3_column_name(step, 0), "type") != 0)
            return true;
        loading->is_too_large |=
            sqlite3_stmt_status(step, SQLITE_STMTSTATUS_FULLSCAN_STEP, false) >= MOST_ENTRIES ||
            sqlite3_memory_used() > loading->most_bytes;
    }
    return loading->is_too_large;
}

static char *parse(sqlite3 *database)
{
    struct loading loading = {database, sqlite3_memory_used() + MOST_SCHEMA_BYTES, false};
    int longest = sqlite3_limit(database, SQLITE_LIMIT_LENGTH, LONGEST_ENTRY);
    sqlite3_progress_handler(database, 1, watch_loading, &loading);
    g_autoptr(sqlite3_stmt) statement = connection_prepare(database, LIST_TABLES);
    sqlite3_progress_handler(database, 0, NULL, NULL);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, longest);
    if (loading.is_too_large || sqlite3_errcode(database) == SQLITE_TOOBIG)
        return g_strdup("its schema is too large");
    return statement ? NULL : g_strdup(sqlite3_errmsg(database));
}

/* A line for each column; null if one is computed when it is read. */
static char *describe_table(sqlite3 *database, const char *name)
{
    char *sql = sqlite3_mprintf("PRAGMA main.table_xinfo(%Q)", name);
    g_autoptr(sqlite3_stmt) columns = connection_prepare(database, sql);
    sqlite3_free(sql);
    g_autoptr(GString) lines = g_string_new(NULL);
    while (sqlite3_step(columns) == SQLITE_ROW) {
        if (sqlite3_column_int(columns, COLUMN_HIDDEN) == HIDDEN_COMPUTED)
            return NULL;
        for (int i = COLUMN_NAME; i <= COLUMN_KEY; i++) {
            const char *text = (const char *)sqlite3_column_text(columns, i);
            g_string_append_printf(lines, "%s%c", text ? text : "", i < COLUMN_KEY ? ' ' : '\n');
        }
    }
    return g_strdup(lines->str);
}

/* Name -> description. */
static GHashTable *describe_tables(sqlite3 *database)
{
    GHashTable *tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(sqlite3_stmt) names = connection_prepare(database, LIST_TABLES);
    while (sqlite3_step(names) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(names, 0);
        if (name)
            g_hash_table_insert(tables, g_strdup(name), describe_table(database, name));
    }
    return tables;
}

static GHashTable *own_tables(void)
{
    static GHashTable *tables;
    if (!tables) {
        g_autoptr(sqlite3) database = NULL;
        sqlite3_open(":memory:", &database);
        g_autofree char *sql = g_strndup(schema, (gsize)(strstr(schema, VIEW_START) - schema));
        sqlite3_exec(database, sql, NULL, NULL, NULL);
        tables = describe_tables(database);
    }
    return tables;
}

/* Users may add tables, indexes and columns of their own. */
static char *compare_tables(sqlite3 *database)
{
    g_autoptr(GHashTable) found = describe_tables(database);
    GHashTableIter tables;
    gpointer name, columns;
    for (g_hash_table_iter_init(&tables, found); g_hash_table_iter_next(&tables, &name, &columns);)
        if (!columns)
            return g_strdup_printf("table %s has a generated column", (const char *)name);
    for (g_hash_table_iter_init(&tables, own_tables());
         g_hash_table_iter_next(&tables, &name, &columns);) {
        const char *theirs = g_hash_table_lookup(found, name);
        if (!theirs || !g_str_has_prefix(theirs, columns))
            return g_strdup_printf("table %s is not as dwell writes it", (const char *)name);
    }
    return NULL;
}

char *schema_load(sqlite3 *database)
{
    static const int settings[][2] = {{SQLITE_DBCONFIG_DEFENSIVE, true},
                                      {SQLITE_DBCONFIG_TRUSTED_SCHEMA, false},
                                      {SQLITE_DBCONFIG_ENABLE_VIEW, false},
                                      {SQLITE_DBCONFIG_ENABLE_TRIGGER, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        sqlite3_db_config(database, settings[i][0], settings[i][1], NULL);
    sqlite3_drop_modules(database, (const char *[]){"json_each", "json_tree", NULL});
    char *fault = parse(database);
    return fault ? fault : compare_tables(database);
}

bool schema_lay_views(sqlite3 *database, const Profile *profile)
{
    g_autofree char *whole = schema_for(profile);
    for (const char *view = whole; (view = strstr(view, VIEW_START));) {
        view += strlen(VIEW_START);
        g_autofree char *sql = g_strconcat("CREATE TEMP VIEW ", view, NULL);
        g_autoptr(sqlite3_stmt) first = connection_prepare(database, sql);
        if (sqlite3_step(first) != SQLITE_DONE)
            return false;
    }
    return true;
}

bool schema_has_view(const char *name)
{
    g_autofree char *start = g_strconcat(VIEW_START, name, " AS", NULL);
    return strstr(schema, start);
}
