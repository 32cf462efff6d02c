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
static bool is_within_file(struct reader *reader, sqlite3_value *cell)
{
    reader->text_bytes += (gsize)sqlite3_value_bytes(cell);
    return reader->text_bytes <= 2 * pages_bytes_read(reader->database);
}

static GBytes *read_bytes(sqlite3_value *cell)
{
    const void *bytes = sqlite3_value_blob(cell);
    return g_bytes_new(bytes, (gsize)sqlite3_value_bytes(cell));
}

/* False if the value cannot be right. The row is not counted in its table yet. */
static bool read_field(struct reader *reader, sqlite3_value *cell, const struct field *field,
                       void *row)
{
    static const int types[] = {[FIELD_INT] = SQLITE_INTEGER, [FIELD_AMOUNT] = SQLITE_INTEGER,
                                [FIELD_REAL] = SQLITE_FLOAT,  [FIELD_TEXT] = SQLITE_TEXT,
                                [FIELD_BYTES] = SQLITE_BLOB,  [FIELD_ROW] = SQLITE_INTEGER};
    void *place = G_STRUCT_MEMBER_P(row, field->offset);
    int type = sqlite3_value_type(cell);
    bool is_null = type == SQLITE_NULL;
    if (is_null ? !field->optional : type != types[field->type])
        return false;
    if (field->type == FIELD_TEXT)
        *(const char **)place =
            profile_keep(reader->profile, (const char *)sqlite3_value_text(cell));
    if (field->type == FIELD_BYTES)
        *(GBytes **)place = profile_keep_bytes(reader->profile, read_bytes(cell));
    if (field->type == FIELD_TEXT || field->type == FIELD_BYTES)
        return is_within_file(reader, cell);
    if (field->type == FIELD_REAL) {
        double real = sqlite3_value_double(cell);
        *(double *)place = is_null ? UNKNOWN : real;
        return real >= 0 && real <= STORE_LARGEST_REAL;
    }
    int64_t value = sqlite3_value_int64(cell);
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
    for (int i = 0; stored_field_is_used(reader->profile, &table->fields[i]); i++)
        if (!read_field(reader, sqlite3_column_value(statement, i + 1), &table->fields[i], row))
            return false;
    g_array_append_vals(array, row, 1);
    return true;
}

/* Returns what is wrong, or null. */
static const char *read_table(struct reader *reader, const struct stored_table *table)
{
    g_autofree char *columns = stored_columns(reader->profile, table);
    g_autofree char *sql =
        g_strdup_printf("SELECT id, %s FROM %s ORDER BY id", columns, table->name);
    g_autofree void *row =
        g_malloc0(g_array_get_element_size(stored_array(reader->profile, table->array)));
    g_autoptr(sqlite3_stmt) statement = connection_prepare(reader->database, sql);
    int status = SQLITE_ERROR;
    while (statement && (status = sqlite3_step(statement)) == SQLITE_ROW)
        if (!read_row(reader, statement, table, row))
            return "a row holds an impossible value";
    return status == SQLITE_DONE ? NULL
                                 : profile_keep(reader->profile, sqlite3_errmsg(reader->database));
}

static bool has_ordered_counts(const Profile *profile)
{
    for (int i = 1; i < profile_count(profile, line_counts); i++)
        if (profile_compare_counts(profile_line_count(profile, i - 1),
                                   profile_line_count(profile, i)) >= 0)
            return false;
    return true;
}

static bool has_possible_workers(const Profile *profile)
{
    bool is_possible = profile_run(profile, 0)->ranks <= PROFILE_MOST_RANKS;
    for (int i = 0; i < profile_count(profile, centres); i++)
        is_possible &= profile_centre(profile, i)->level < LEVELS;
    for (int i = 0; i < profile_count(profile, balances); i++)
        is_possible &= profile_balance(profile, i)->level < LEVELS;
    for (int i = 0; i < profile_count(profile, threads); i++)
        is_possible &= profile_rank_of(profile, i) < PROFILE_MOST_RANKS;
    for (int i = 0; i < profile_count(profile, traffic); i++) {
        const struct traffic *row = profile_traffic(profile, i);
        is_possible &= row->way < DWELL_WAYS && row->stride && row->count &&
                       row->first < PROFILE_MOST_RANKS - (int64_t)row->stride * (row->count - 1);
    }
    return is_possible;
}

/* Their names become those of columns. */
static bool has_possible_counters(const Profile *profile)
{
    for (int i = 0; i < profile_count(profile, counters); i++)
        if (i == MOST_COUNTERS || !counters_is_column(profile_counter(profile, i)->name))
            return false;
    return true;
}

/* Returns what is wrong, or null. */
static const char *check_shape(const Profile *profile)
{
    if (profile_count(profile, runs) != 1)
        return "it does not describe one run";
    if (!has_possible_counters(profile))
        return "it has impossible counters";
    if (!profile->repetitions->len || profile->repetitions->len > PROFILE_MOST_REPETITIONS)
        return "it has an impossible number of repetitions";
    if (profile_count(profile, notes) > MOST_NOTES)
        return "it has too many notes";
    if (profile_is_too_deep(profile))
        return "its contexts are too deep";
    if (!has_possible_workers(profile))
        return "it has impossible workers";
    return has_ordered_counts(profile) ? NULL : "its line counts are out of order";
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
        if (table->depth <= (int)depth)
            fault = read_table(&reader, table);
    if (!fault)
        fault = check_shape(profile);
    if (fault) {
        connection_fail_damaged(path, fault, error);
        return NULL;
    }
    return g_steal_pointer(&profile);
}
