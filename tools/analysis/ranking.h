/* Functions in order. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "store/profile.h"

enum ranking_key { RANK_SELF, RANK_TOTAL, RANK_CALLS, RANK_WAIT, RANK_NAME };

/* By enum ranking_key; ended by null. */
extern const char *const ranking_key_names[];

/* The indices of the chosen functions, the greatest first; at most `top` of them unless that is 0.
 */
GArray *ranking_of(const Profile *profile, const bool *chosen, enum ranking_key key, guint top);

/* The indices of the functions whose value is known and at least `least`, the greatest first. */
GArray *ranking_by(const Profile *profile, const int64_t *values, double least);

/* Negative if `a` comes first. Names are not looked at. */
int ranking_compare(const struct costs *a, const struct costs *b, enum ranking_key key);

/* Sorts indices of `values`, the greatest first. */
void ranking_sort(GArray *indices, const int64_t *values);

#endif
