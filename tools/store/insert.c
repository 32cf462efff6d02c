#include "store/insert.h"

/* A long statement is quicker for each row, but takes long to compile. */
enum { BATCH_ROWS = 32, LEAST_BATCHES = 16, ROWS_PER_REPORT = 4096 };

/* OR FAIL spares SQLite the journal that would undo half a statement. */
static sqlite3_stmt *prepare(sqlite3 *database, const struct insertion *insertion, int rows)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT OR FAIL INTO %s VALUES (?", insertion->into);
    for (int i = 1; i < rows * insertion->width; i++)
        g_string_append(sql, i % insertion->width ? ", ?" : "), (?");
    return connection_prepare(database, g_string_append_c(sql, ')')->str);
}

static bool insert_range(sqlite3 *database, const struct insertion *insertion, size_t row,
                         size_t end, int batch_rows, struct progress *progress)
{
    g_autoptr(sqlite3_stmt) statement = row < end ? prepare(database, insertion, batch_rows) : NULL;
    while (statement && row < end) {
        for (int i = 0; i < batch_rows; i++)
            insertion->bind(statement, 1 + i * insertion->width, row++, insertion->data);
        if (sqlite3_step(statement) != SQLITE_DONE || sqlite3_reset(statement) != SQLITE_OK)
            return false;
        if (row % ROWS_PER_REPORT == 0)
            progress_report(progress, "writing the database", row, insertion->rows);
    }
    return row == end;
}

bool insert_rows(sqlite3 *database, const struct insertion *insertion, struct progress *progress)
{
    size_t batches = insertion->rows / BATCH_ROWS;
    size_t batched = batches < LEAST_BATCHES ? 0 : batches * BATCH_ROWS;
    return insert_range(database, insertion, 0, batched, BATCH_ROWS, progress) &&
           insert_range(database, insertion, batched, insertion->rows, 1, progress);
}
