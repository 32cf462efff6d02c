/* Tells which functions of several profiles are the same one, whatever the build. */
#ifndef ANALYSIS_MATCHING_H
#define ANALYSIS_MATCHING_H

#include "store/profile.h"

typedef struct matching {
    GPtrArray *keys;   /* for each profile, an array with the key of each function */
    GArray *functions; /* by key: struct matched, from the last profile that has it */
} Matching;

struct matched {
    const Profile *profile;
    int function;
};

/* A function is known by its name. Those that share one in any profile go by their files too, and
 * then by their order in those. */
Matching *matching_new(Profile *const *profiles, int count);
void matching_free(Matching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matching, matching_free)

/* What each of the matched functions is called, by key. */
GPtrArray *matching_labels(const Matching *matching, bool full_names);

/* Folds into their callers the functions of each profile that another has only inlined. Needs
 * their contexts and inlinings. */
void matching_fold_inlined(Profile *const *profiles, int count);

#endif
