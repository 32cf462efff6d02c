/* SPDX-License-Identifier: MIT
 * Counts the bytes that a thread moves, by calling context and peer. */
#ifndef DWELL_TRAFFIC_H
#define DWELL_TRAFFIC_H

#include "thread.h"

/* Writes what one-sided calls have moved since the last time. Needs the ledger held. */
void dwell_traffic_write_pending(struct dwell_thread *thread);

/* Adds to the worker's superstep what all threads have moved with MPI since the last time. */
void dwell_traffic_claim(struct dwell_worker *worker);

#endif
