/* Databases on disk. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/error.h"
#include "base/progress.h"
#include "base/table.h"
#include "store/profile.h"

#define STORE_OLD_SUFFIX ".old"

enum store_depth {
    STORE_RUN,      /* only the row that describes the run */
    STORE_SUMMARY,  /* enough for a flat profile and a call graph */
    STORE_CONTEXTS, /* enough for trees, threads and waits */
    STORE_LINES,    /* where samples fell, and coverage */
    STORE_WHOLE,    /* source text and machine code: all but the events and the lines, which are
                       derived */
};

/* Whether the file starts like a dwell database of any version. */
bool store_is_database(const char *path);

Profile *store_read(const char *path, enum store_depth depth, GError **error);

struct event_query {
    /* Events that overlap this window. */
    int64_t from_ns;
    int64_t to_ns;
    const bool *contexts; /* for each, whether its events are wanted */
    guint slowest;        /* if not zero, only that many calls, the longest first */
    bool is_unordered;    /* which is faster */
};

/* Returns whether to go on. */
typedef bool event_visitor(const struct event *event, void *data);

/* For a profile whose contexts were read from `path`. Events come by thread, and then in time
 * order. */
bool store_visit_events(const char *path, const Profile *profile, const struct event_query *query,
                        event_visitor *visit, void *data, GError **error);

/* The same, in the place of the profile's events. */
bool store_read_events(const char *path, Profile *profile, const struct event_query *query,
                       GError **error);

/* Fails if writing to `path` could not work, or would replace something that is no database. */
bool store_check_destination(const char *path, GError **error);

/* Puts a whole database at `path`, or changes nothing. A database of another run that was there
 * becomes PATH.old. */
bool store_write(const char *path, const Profile *profile, struct progress *progress,
                 GError **error);

/* Runs statements that leave the database as it is, and writes a table for each one's rows. */
bool store_query(const char *path, const char *sql, FILE *out, enum table_format format,
                 GError **error);

#endif
