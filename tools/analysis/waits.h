/* What was waited for. */
#ifndef ANALYSIS_WAITS_H
#define ANALYSIS_WAITS_H

#include "store/profile.h"

struct wait_row {
    int context; /* one of those that the row sums up */
    const char *kind;
    const char *lock;
    int64_t count;
    int64_t ns;
    int64_t lock_ns; /* of all who waited for this lock */
    int lock_index;  /* the same in all rows of one lock */
    int threads;
};

/* Both are arrays of struct wait_row, for the chosen functions. */

/* A row for each function and kind, the longest first. */
GArray *waits_by_function(const Profile *profile, const bool *chosen);

/* A row for each lock of each process and each stack that waited for it. The rows of a lock are
 * together, and the lock with the most waiting is first. */
GArray *waits_by_lock(const Profile *profile, const bool *chosen);

#endif
