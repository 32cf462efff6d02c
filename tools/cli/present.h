/* Applies the options of cli/reading.h to a database, and has a command present what is left. */
#ifndef CLI_PRESENT_H
#define CLI_PRESENT_H

#include "analysis/nesting.h"
#include "cli/reading.h"
#include "report/report.h"

/* What the options leave of a database. */
struct view {
    const char *path;
    Profile *profile;
    const bool *chosen; /* by function */
    const bool *threads;
};

struct presenter {
    enum store_depth depth;
    /* Otherwise it gets a profile of each part, with hidden functions gone. */
    bool takes_whole;
    bool (*present)(struct page *page, const struct view *view, GError **error);
};

/* Reads the database and presents it. There must be no operands. Returns the exit status. */
int present_database(const struct command *command, GStrv operands,
                     const struct presenter *presenter);

/* Applies --metric to a whole profile. */
bool present_apply_metric(Profile *profile, const char *path, GError **error);

/* Hides and unfolds functions in a profile that was read to `depth`; for those that take it whole.
 */
void present_reshape(Profile *profile, enum store_depth depth);

/* Whether the options leave a view all its contexts as they are stored. */
bool present_is_as_stored(void);

/* The tree that the options choose. The caller frees its rows. */
bool present_tree(const struct view *view, double usual_least_percent, struct tree *tree,
                  GError **error);

/* The part of the timeline that they choose, which is good until the caller frees `contexts`. */
struct timeline present_timeline(const struct view *view, bool **contexts);

/* Reads into the view's profile the events that the options choose. */
bool present_load_events(const struct view *view, struct event_query query, GError **error);

#endif
