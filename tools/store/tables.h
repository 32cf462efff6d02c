/* Which column of schema.sql holds which field of store/profile.h. */
#ifndef STORE_TABLES_H
#define STORE_TABLES_H

#include "store/store.h"

/* "dwel", in SQLite's header. */
#define STORE_APPLICATION_ID 0x6477656c
#define STORE_SCHEMA_VERSION 1

enum field_type {
    FIELD_INT,
    FIELD_AMOUNT, /* int64_t, never negative */
    FIELD_REAL,   /* double, never negative */
    FIELD_TEXT,
    FIELD_BYTES,
    FIELD_ROW, /* an index into the table `target` */
};

struct field {
    const char *column;
    size_t offset;
    enum field_type type;
    bool optional; /* NULL stands for UNKNOWN, NONE or a null string */
    size_t target;
    int counter; /* one more than the index of the counter that it needs; or zero */
};

struct stored_table {
    const char *name;
    size_t array;               /* its offset in Profile */
    const struct field *fields; /* ended by one with no column */
    int depth;                  /* the first enum store_depth that reads it */
};

/* A table refers only to those before it, and to its own earlier rows. Ended by one with no name.
 */
extern const struct stored_table stored_tables[];

static inline GArray *stored_array(const Profile *profile, size_t offset)
{
    return G_STRUCT_MEMBER(GArray *, profile, offset);
}

/* The fields of counters come last, and only those that the profile has are read or written. */
static inline bool stored_field_is_used(const Profile *profile, const struct field *field)
{
    return field->column && field->counter <= profile_count(profile, counters);
}

/* "first, second, ...", without the id. */
char *stored_columns(const Profile *profile, const struct stored_table *table);

#endif
