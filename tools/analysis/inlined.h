/* Inlined functions as functions of their own. */
#ifndef ANALYSIS_INLINED_H
#define ANALYSIS_INLINED_H

#include "store/profile.h"

/* Ends the name of such a function. */
#define INLINED_SUFFIX " [inlined]"

/* Moves each spot in inlined code, with its time, to new contexts below its own, and computes the
 * totals again. Real calls stay under their real callers. */
void inlined_unfold(Profile *profile);

#endif
