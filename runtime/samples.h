/* SPDX-License-Identifier: MIT
 * Stores samples. Those that agree in context, pool and address share a record. */
#ifndef DWELL_SAMPLES_H
#define DWELL_SAMPLES_H

#include "thread.h"

/* `address` is zero for a sample inside the runtime. */
void dwell_samples_add(struct dwell_thread *thread, struct dwell_frame *frame, uintptr_t address,
                       uint64_t cpu_ns);

/* `address` is zero unless a sample has found the wait. Returns the innermost edge that is not
 * merged. */
struct dwell_edge *dwell_samples_add_wait(struct dwell_thread *thread, struct dwell_frame *frame,
                                          uintptr_t address, enum dwell_wait_kind kind,
                                          uint64_t wait_ns);

#endif
