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

/* For each function, whether it matches every list that there is. Functions that have no
 * calls, time or counts are never chosen. */
bool *filter_choose(const Profile *profile, const struct patterns *patterns);

/* For each function, whether a sample fell in code of that name which was inlined into it. */
bool *filter_hosts(const Profile *profile, char **names);

/* Code with no source file is taken not to be the user's, even if it has calls, as MPI's does. */
bool filter_is_library(const struct function *function);

/* For each source, whether it matches one of the patterns for paths, which may be null for all. */
bool *filter_sources(const Profile *profile, char **patterns);

/* For each context, whether it is in one of `threads` (null for all), not hidden, and of a chosen
 * function; or, `with_callees`, below one. */
bool *filter_contexts(const Profile *profile, const bool *threads, const bool *chosen,
                      const struct patterns *hiding, bool with_callees);

/* For each context, whether it or one above it is of a chosen function. */
bool *filter_below(const Profile *profile, const bool *chosen);

/* Keeps the first `top` of the events that are less than `depth` deep. Zero is no limit. */
void filter_events(Profile *profile, guint depth, guint top);

/* Takes the functions that match any pattern out of every stack. What they called hangs under
 * their callers, who also get their self time. Needs a whole profile. */
void filter_hide(Profile *profile, const struct patterns *patterns);
void filter_hide_these(Profile *profile, const bool *hidden);

#endif
