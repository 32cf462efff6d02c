/* The timeline's events, which are too many to be read whole. */
#include "base/groups.h"
#include "store/insert.h"

enum { CLASSES = 16, BITS_PER_CLASS = 4, ESTIMATED_CALL = -1, LONGEST_ROW = 1000 };
enum { EVENT_COLUMNS = 7 };

static int class_of(const struct event *event)
{
    return (int)(g_bit_storage((gulong)(event->end_ns - event->start_ns)) - 1) / BITS_PER_CLASS;
}

static void bind_wait_kind(sqlite3_stmt *statement, int parameter, size_t row,
                           G_GNUC_UNUSED const void *data)
{
    sqlite3_bind_int(statement, parameter, (int)row + 1);
    sqlite3_bind_text(statement, parameter + 1, wait_kind_names[row + 1], -1, SQLITE_STATIC);
}

struct classes {
    const Profile *profile;
    const Groups *members;
    int64_t longest_ns[CLASSES];
};

static void bind_class(sqlite3_stmt *statement, int parameter, size_t row, const void *data)
{
    sqlite3_bind_int(statement, parameter, (int)row);
    sqlite3_bind_int64(statement, parameter + 1, ((const struct classes *)data)->longest_ns[row]);
}

static void bind_event(sqlite3_stmt *statement, int parameter, size_t row, const void *data)
{
    const struct classes *classes = data;
    int index = classes->members->rows[row];
    const struct event *event = profile_event(classes->profile, index);
    const int64_t values[EVENT_COLUMNS] = {class_of(event),
                                           event->start_ns,
                                           index + 1,
                                           event->end_ns - event->start_ns,
                                           event->context + 1,
                                           event->depth,
                                           event->is_estimate ? ESTIMATED_CALL
                                                              : (int)event->wait_kind};
    for (int i = 0; i < EVENT_COLUMNS; i++)
        sqlite3_bind_int64(statement, parameter + i, values[i]);
}

/* A class at a time, so that rows mostly go to the end of the table. */
bool events_write(sqlite3 *database, const Profile *profile, struct progress *progress)
{
    struct classes classes = {.profile = profile};
    size_t used = 0;
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(int), profile->events->len);
    for (int i = 0; i < profile_count(profile, events); i++) {
        const struct event *event = profile_event(profile, i);
        int class = class_of(event);
        g_array_append_val(keys, class);
        classes.longest_ns[class] = MAX(classes.longest_ns[class], event->end_ns - event->start_ns);
        used = MAX(used, (size_t) class + 1);
    }
    g_autoptr(Groups) members = groups_new(keys, 0, CLASSES);
    classes.members = members;
    const struct insertion tables[] = {
        {"event_classes", 2, used, bind_class, &classes},
        {"event_rows", EVENT_COLUMNS, keys->len, bind_event, &classes},
        {"wait_kinds", 2, DWELL_WAIT_KINDS - 1, bind_wait_kind, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (!insert_rows(database, &tables[i], progress))
            return false;
    return true;
}

/* False if the row cannot be right. */
static bool read_event(sqlite3_stmt *statement, const Profile *profile, struct event *event)
{
    int64_t start_ns = sqlite3_column_int64(statement, 0),
            duration_ns = sqlite3_column_int64(statement, 1);
    int64_t context = sqlite3_column_int64(statement, 2), kind = sqlite3_column_int64(statement, 4);
    if (start_ns < 0 || duration_ns < 0 || duration_ns > INT64_MAX - start_ns || context < 1 ||
        context > profile->contexts->len || kind < ESTIMATED_CALL || kind >= DWELL_WAIT_KINDS)
        return false;
    *event = (struct event){.start_ns = start_ns,
                            .end_ns = start_ns + duration_ns,
                            .context = (int)context - 1,
                            .depth = (unsigned)sqlite3_column_int(statement, 3),
                            .wait_kind = (unsigned)MAX(kind, 0),
                            .is_estimate = kind == ESTIMATED_CALL};
    return true;
}

#define SELECT_WINDOW                                                                \
    "SELECT start_ns, duration_ns, context_id, depth, kind FROM event_classes AS k " \
    "NOT INDEXED CROSS JOIN event_rows AS e ON e.class = k.class "                   \
    "WHERE start_ns BETWEEN ?1 - longest_ns AND ?2 AND start_ns + duration_ns >= ?1 "

static int longest_first(gconstpointer a, gconstpointer b)
{
    const struct event *first = a, *second = b;
    int64_t one = first->end_ns - first->start_ns, other = second->end_ns - second->start_ns;
    return (one < other) - (one > other);
}

/* Each costs a search of the events. */
static bool has_few_classes(sqlite3 *database)
{
    g_autoptr(sqlite3_stmt) count =
        connection_prepare(database, "SELECT count(class) FROM event_classes NOT INDEXED");
    return sqlite3_step(count) == SQLITE_ROW && sqlite3_column_int64(count, 0) <= CLASSES;
}

static const char *select_for(const struct event_query *query)
{
    if (query->slowest)
        return SELECT_WINDOW "AND kind <= 0 ORDER BY k.class DESC";
    return query->is_unordered ? SELECT_WINDOW : SELECT_WINDOW "ORDER BY id";
}

bool store_visit_events(const char *path, const Profile *profile, const struct event_query *query,
                        event_visitor *visit, void *data, GError **error)
{
    g_autoptr(sqlite3) database = connection_open(path, error);
    if (!database)
        return false;
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, LONGEST_ROW);
    if (!has_few_classes(database))
        return connection_fail_damaged(path, "its timeline has impossible classes", error);
    g_autoptr(sqlite3_stmt) select = connection_prepare(database, select_for(query));
    sqlite3_bind_int64(select, 1, query->from_ns);
    sqlite3_bind_int64(select, 2, query->to_ns);
    int status = SQLITE_ERROR;
    while (select && (status = sqlite3_step(select)) == SQLITE_ROW) {
        struct event event;
        if (!read_event(select, profile, &event))
            return connection_fail_damaged(path, "an event holds an impossible value", error);
        if (query->contexts[event.context] && !visit(&event, data))
            return true;
    }
    return status == SQLITE_DONE || connection_fail_damaged(path, sqlite3_errmsg(database), error);
}

struct keeping {
    GArray *events;
    guint slowest;
};

/* The slowest are in no order within their class. */
static bool keep_event(const struct event *event, void *data)
{
    const struct keeping *keeping = data;
    GArray *events = keeping->events;
    if (keeping->slowest && events->len >= keeping->slowest &&
        class_of(event) != class_of(&g_array_index(events, struct event, events->len - 1)))
        return false;
    g_array_append_vals(events, event, 1);
    return true;
}

bool store_read_events(const char *path, Profile *profile, const struct event_query *query,
                       GError **error)
{
    GArray *events = g_array_set_size(profile->events, 0);
    if (!store_visit_events(path, profile, query, keep_event,
                            &(struct keeping){events, query->slowest}, error))
        return false;
    if (query->slowest) {
        g_array_sort(events, longest_first);
        g_array_set_size(events, MIN(events->len, query->slowest));
    }
    return true;
}
