/* How long single calls take. */
#ifndef ANALYSIS_LATENCY_H
#define ANALYSIS_LATENCY_H

#include "store/profile.h"

/* Sets each function's latency from the profile's durations. */
void latency_compute(Profile *profile);

#endif
