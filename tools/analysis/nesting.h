/* The timeline as events that open and close, each inside the one before. */
#ifndef ANALYSIS_NESTING_H
#define ANALYSIS_NESTING_H

#include "store/store.h"

/* Where the events of a profile are. */
struct timeline {
    const char *path;
    const Profile *profile;
    struct event_query query;
};

/* Called with `step` 1 where an event opens, and with -1 where it closes; only then is its end
 * final. Its depth counts the events around it. */
typedef void nesting_visitor(const struct event *event, int step, void *data);

/* Goes by thread, and then by time, with memory only for the events that are open. Where two
 * overlap, as an estimated call or a region can, the lesser part is cut off one of them. */
bool nesting_visit(const struct timeline *timeline, nesting_visitor *visit, void *data,
                   GError **error);

#endif
