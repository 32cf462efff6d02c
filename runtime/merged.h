/* SPDX-License-Identifier: MIT
 *
 * Calls past the cap on contexts. They are counted by arc, so memory follows the number of arcs,
 * and their totals come from walks of the stack. */
#ifndef DWELL_MERGED_H
#define DWELL_MERGED_H

#include "thread.h"

/* A new edge between the merged nodes of `from` and of the callee; null without memory. */
struct dwell_edge *dwell_merged_create_edge(struct dwell_thread *thread,
                                            const struct dwell_call *call,
                                            const struct dwell_edge *from, uint8_t flags);

/* The same, but made only once for each arc. */
struct dwell_edge *dwell_merged_shared_edge(struct dwell_thread *thread,
                                            const struct dwell_call *call,
                                            const struct dwell_edge *from, uint8_t flags);

/* Adds time to the totals of the merged frames from `frame` down. Returns the edge of the
 * innermost frame that is not merged. */
struct dwell_edge *dwell_merged_charge(struct dwell_thread *thread, struct dwell_frame *frame,
                                       uint64_t cpu_ns, uint64_t wait_ns);

#endif
