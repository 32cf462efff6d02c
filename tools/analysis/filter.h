/* Choosing and hiding functions. */
#ifndef ANALYSIS_FILTER_H
#define ANALYSIS_FILTER_H

#include "store/profile.h"

/* Lists of patterns with * and ?, each null or ended by null. A name matches with or without its
 * template arguments and parameters, or by its symbol. A path matches from any folder on. */
struct patterns {
    char **names;
    char **sources;
    char **modules;
};

bool patterns_are_empty(const struct patterns *patterns);

/* For each function, whether it matches every list that there is. Functions that have neither
 * calls nor time are never chosen. */
bool *filter_choose(const Profile *profile, const struct patterns *patterns);

/* Takes the functions that match any pattern out of every stack. What they called hangs under
 * their callers, who also get their self time. Needs a whole profile. */
void filter_hide(Profile *profile, const struct patterns *patterns);

#endif
