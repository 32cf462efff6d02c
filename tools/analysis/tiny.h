/* The functions whose hooks cost much, beside what they do. */
#ifndef ANALYSIS_TINY_H
#define ANALYSIS_TINY_H

#include "store/profile.h"

enum { TINY_CALL_NS = 50 };

/* The indices of those that make 1% of the calls or more and take under TINY_CALL_NS of their own
 * in each, with the most called first. */
GArray *tiny_rank(const Profile *profile);

#endif
