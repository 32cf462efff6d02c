/* Each function's CPU time in each worker, over the whole run and without regard to supersteps. */
#ifndef ANALYSIS_DISPARITY_H
#define ANALYSIS_DISPARITY_H

#include "store/profile.h"

/* Makes the profile's disparities, if it has several workers. They are its ranks, if it has
 * several; or else the threads that took part in supersteps; or else all threads. The contexts
 * must have their totals. */
void disparity_compute(Profile *profile);

/* Indices of the chosen functions' disparities, by how much the most self time exceeds the mean. */
GArray *disparity_rank(const Profile *profile, const bool *chosen);

#endif
