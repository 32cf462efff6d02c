/* SPDX-License-Identifier: MIT
 * What processes on many hosts can tell of each other without a word between them. A message of the
 * runtime's own would hang a job in which some ranks lack it. */
#ifndef DWELL_JOB_H
#define DWELL_JOB_H

#include <stdbool.h>
#include <stdint.h>

struct dwell_job {
    uint64_t id; /* the same in all that one launcher started; zero without one */
    bool recurs; /* a much later job may have it too */
};

struct dwell_job dwell_job_identify(void);

/* For the header's clock_domain. */
uint64_t dwell_job_clock_domain(void);

#endif
