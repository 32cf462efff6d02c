/* Gives each worker its costs in each superstep. */
#ifndef PARALLEL_SUPERSTEPS_H
#define PARALLEL_SUPERSTEPS_H

#include "import/parallel/clocks.h"

/* The profile's threads and processes must have their ranks. */
void supersteps_import(Profile *profile, const GArray *workers, const Clocks *clocks);

#endif
