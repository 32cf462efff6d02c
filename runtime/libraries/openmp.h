/* SPDX-License-Identifier: MIT
 *
 * What the wrappers of the two OpenMP libraries share.
 *
 * The barrier that ends a region lies where no wrapper reaches, and the region's last tasks run in
 * it. So each thread goes through one more, at the end of the body. Threads of a cancelled region
 * would not all come to it. */
#ifndef DWELL_OPENMP_H
#define DWELL_OPENMP_H

#include "wrapping.h"

int omp_get_cancellation(void);
int omp_get_level(void);
int omp_get_num_threads(void);

#define WRAP_BARRIER(name) \
    WRAP(name, DWELL_EXCHANGE_MAY_MEET, dwell_team_meet(&call, omp_get_level()))
#define WRAP_WAIT(name) WRAP(name, 0, )

#define ENTER(part, region) \
    dwell_team_enter(part, region, (uint32_t)omp_get_num_threads(), omp_get_level(), DWELL_HERE())

#endif
