/* Fills a table, many rows to a statement. */
#ifndef STORE_INSERT_H
#define STORE_INSERT_H

#include "store/connection.h"

struct insertion {
    const char *into; /* a table, and its columns unless these are all */
    int width;
    size_t rows;
    /* `parameter` is that of the row's first value. */
    void (*bind)(sqlite3_stmt *statement, int parameter, size_t row, const void *data);
    const void *data;
};

bool insert_rows(sqlite3 *database, const struct insertion *insertion, struct progress *progress);

#endif
