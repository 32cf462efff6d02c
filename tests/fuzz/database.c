/* A database, through every reader, report and view. */
#include <sqlite3.h>
#include <string.h>

#include "fuzz.h"
#include "store/store.h"

#define PATH "input.db"

static void query_views(unsigned variant)
{
    static const char *const views[] = {"flat",    "arcs",      "stacks", "timeline", "waits",
                                        "threads", "processes", "run",    "notes"};
    g_autofree char *sql =
        g_strdup_printf("SELECT * FROM %s LIMIT 50", views[variant % G_N_ELEMENTS(views)]);
    g_autoptr(GError) error = NULL;
    bool answered = store_query(PATH, sql, fuzz_sink(), variant / 9 % 3, &error);
    g_assert_true(answered == !error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unsigned variant = fuzz_variant(data, size);
    fuzz_write_file(PATH, data, size);
    if (variant % 4 == 0)
        query_views(variant);
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = store_read(PATH, STORE_WHOLE, &error);
    g_assert_true(!profile != !error);
    if (!profile)
        return 0;
    g_autofree bool *contexts = g_new(bool, profile->contexts->len + 1);
    memset(contexts, true, profile->contexts->len);
    struct event_query query = {.to_ns = INT64_MAX, .contexts = contexts, .slowest = variant % 3};
    store_read_events(PATH, profile, &query, NULL);
    if (variant % 13 < 5)
        fuzz_exports(PATH, profile, variant / 13);
    else
        fuzz_reports(profile, variant);
    return 0;
}

/* The first column of a row of the answer; or null. */
static char *choose(sqlite3 *database, GRand *chance, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    char *chosen = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    for (guint rows = 1; sqlite3_step(statement) == SQLITE_ROW; rows++) {
        if (g_rand_int(chance) % rows == 0) {
            g_free(chosen);
            chosen = g_strdup((const char *)sqlite3_column_text(statement, 0));
        }
    }
    sqlite3_finalize(statement);
    return chosen;
}

static char *new_value(GRand *chance, const char *table, const char *column)
{
    static const char *const texts[] = {
        "NULL",
        "''",
        "1e300",
        "CAST(x'ff1b5b0a00c3' AS TEXT)",
        "'=\"世,'",
        "'a::b<c<d> >::operator<<(e<f>&, (anonymous namespace)::g) const'",
        "'std::thread::_State_impl<a::b(int)::{lambda(int)#1}, long>::run((<'",
    };
    guint way = g_rand_int(chance) % 8;
    if (way == 0)
        return g_strdup(texts[g_rand_int(chance) % G_N_ELEMENTS(texts)]);
    if (way == 1)
        return g_strdup_printf("(SELECT max(%s) FROM %s)", column, table);
    if (way == 2)
        return g_strdup_printf("%s + %d", column, g_rand_int_range(chance, -2, 3));
    return g_strdup_printf("%" G_GINT64_FORMAT, (int64_t)fuzz_number(chance, 2));
}

static void change_rows(sqlite3 *database, GRand *chance)
{
    g_autofree char *table =
        choose(database, chance, "SELECT name FROM sqlite_master WHERE type = 'table'");
    g_autofree char *listing = g_strdup_printf("SELECT name FROM pragma_table_info('%s')", table);
    g_autofree char *column = choose(database, chance, listing);
    g_autofree char *value = new_value(chance, table, column);
    guint way = g_rand_int(chance) % 12, step = 1 + g_rand_int(chance) % 8;
    g_autofree char *sql = NULL;
    if (way == 0)
        sql = g_strdup_printf("DELETE FROM %s WHERE id >= %u", table, step);
    else if (way == 1)
        sql = g_strdup_printf("CREATE TEMP TABLE more AS SELECT * FROM %s LIMIT %u;"
                              "UPDATE more SET id = id + (SELECT max(id) FROM %s);"
                              "INSERT INTO %s SELECT * FROM more",
                              table, step, table, table);
    else
        sql = g_strdup_printf("UPDATE OR IGNORE %s SET %s = %s WHERE id %% %u = %u", table, column,
                              value, step, g_rand_int(chance) % step);
    sqlite3_exec(database, sql, NULL, NULL, NULL);
}

static int give_up(G_GNUC_UNUSED void *data)
{
    return true;
}

/* Changed bytes seldom get past SQLite, so most changes are made through it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (!size || seed % 4 == 0)
        return seed % 64 == 0 || !size ? LLVMFuzzerMutate(data, size, most)
                                       : MAX(LLVMFuzzerMutate(data, size, size), size);
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    sqlite3 *database = NULL;
    sqlite3_open(":memory:", &database);
    sqlite3_progress_handler(database, 1000000, give_up, NULL);
    sqlite3_deserialize(database, "main", data, (sqlite3_int64)size, (sqlite3_int64)most, 0);
    for (guint edits = 1 + g_rand_int(chance) % 4; edits; edits--)
        change_rows(database, chance);
    sqlite3_int64 changed = 0;
    sqlite3_serialize(database, "main", &changed, SQLITE_SERIALIZE_NOCOPY);
    sqlite3_close(database);
    return changed > 0 ? (size_t)changed : size;
}
