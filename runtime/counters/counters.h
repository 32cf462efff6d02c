/* SPDX-License-Identifier: MIT
 *
 * Charges a thread's perf events as the ledger charges its time: to the pool of the innermost timed
 * call, and to the regions that are open. The events' own samples tell how a pool divides. */
#ifndef DWELL_COUNTERS_H
#define DWELL_COUNTERS_H

#include <stdint.h>

struct dwell_thread;

/* Once in each process, and in each thread. These two need the lock. */
void dwell_counters_reset(void);
void dwell_counters_start(struct dwell_thread *thread);

void dwell_counters_stop(struct dwell_thread *thread);

/* The rest is for a thread that has counters, and holds its ledger. */

/* The events since the last reading were the program's; or the runtime's own. */
void dwell_counters_charge(struct dwell_thread *thread);
void dwell_counters_skip(struct dwell_thread *thread);

void dwell_counters_forget_region(struct dwell_thread *thread, uint64_t id);

#endif
