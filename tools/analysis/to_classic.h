/* dwell's profiles in gprof's terms. */
#ifndef ANALYSIS_TO_CLASSIC_H
#define ANALYSIS_TO_CLASSIC_H

#include "store/classic.h"

/* Adds a profile, whose arcs get the weights that were measured. Line by line, it needs its lines.
 */
void to_classic_add(Classic *classic, const Profile *profile);

#endif
