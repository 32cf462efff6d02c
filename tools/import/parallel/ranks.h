#ifndef PARALLEL_RANKS_H
#define PARALLEL_RANKS_H

#include "store/profile.h"

/* Gives each process the rank of its first thread that has one, and names the ranks that are
 * missing or that died. */
void ranks_finish(Profile *profile);

#endif
