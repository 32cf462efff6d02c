/* Time by source line, and coverage by file. */
#ifndef ANALYSIS_LINES_H
#define ANALYSIS_LINES_H

#include "store/profile.h"

/* Divides each function's self time among its spots, which speak for its contexts without samples
 * too. A function that has none gets one, with no place. Needs the totals. */
void lines_share(Profile *profile);

/* Makes the profile's lines from those shares: first the ones with time, the hottest first; then,
 * unless it is a part of a run, those that only have a count. */
void lines_compute(Profile *profile);

struct file_coverage {
    int source; /* NONE in the sum of all */
    int64_t lines;
    int64_t lines_run;
    int64_t branches;
    int64_t branches_taken;
};

/* An array of struct file_coverage, for the `wanted` sources that have counts, by path; and then
 * their sum. */
GArray *lines_coverage(const Profile *profile, const bool *wanted);

#endif
