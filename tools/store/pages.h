/* How SQLite reads a file that anyone may have made.
 *
 * It reads that file alone, and takes no lock: a journal beside it could name other files. And it
 * finds the file corrupt if two branches lead to one page, by which a few pages could hold a table
 * of any size. Pages are checked as they are read, so a small query stays quick. */
#ifndef STORE_PAGES_H
#define STORE_PAGES_H

#include <glib.h>
#include <sqlite3.h>

/* The name of that file system, for sqlite3_open_v2. */
const char *pages_file_system(void);

/* The size of the different pages that a connection which uses it has read. */
gsize pages_bytes_read(sqlite3 *database);

#endif
