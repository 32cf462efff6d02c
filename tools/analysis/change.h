#ifndef ANALYSIS_CHANGE_H
#define ANALYSIS_CHANGE_H

#include "store/profile.h"

/* The flat profile of what a run did between two imports; `earlier` may be null. The result borrows
 * the strings of `later`. */
Profile *change_between(const Profile *earlier, const Profile *later);

#endif
