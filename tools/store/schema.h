/* dwell's schema, and what is accepted of the one in a file. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include <sqlite3.h>
#include <stdbool.h>

#include "store/profile.h"

/* Makes the tables and views in an empty database. */
bool schema_create(sqlite3 *database, const Profile *profile);

/* Must be the first thing that a connection does. Turns off all of the file's schema that could
 * compute, and checks that it has dwell's tables. Returns what is wrong, or null. */
char *schema_load(sqlite3 *database);

/* Makes dwell's own views, for this connection, over the file's tables. */
bool schema_lay_views(sqlite3 *database, const Profile *profile);

bool schema_has_view(const char *name);

#endif
