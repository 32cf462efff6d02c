/* Calling contexts for a profile that measured none. */
#ifndef ANALYSIS_ESTIMATE_H
#define ANALYSIS_ESTIMATE_H

#include "base/error.h"
#include "store/profile.h"

/* The profile must have its arcs' calls, and one context for each function that has time, with its
 * spots. Those are replaced on gprof's assumption that all calls of a function, or of a cycle, cost
 * the same. Calls and self times stay exact. */
bool estimate_contexts(Profile *profile, GError **error);

#endif
