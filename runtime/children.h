/* SPDX-License-Identifier: MIT
 * Records the processes that a thread starts and waits for. */
#ifndef DWELL_CHILDREN_H
#define DWELL_CHILDREN_H

#include "thread.h"

/* The edge, not merged, of the call that is running at `spot`. */
struct dwell_edge *dwell_children_caller(struct dwell_thread *thread, struct dwell_spot spot);

/* A child that starts now; null without memory. */
struct dwell_child *dwell_children_add(struct dwell_thread *thread, struct dwell_edge *caller,
                                       enum dwell_child_kind kind);

/* These accept null. `words` is ended by null. */
void dwell_children_name(struct dwell_child *child, const char *const *words);
void dwell_children_end(struct dwell_child *child, int wait_status);

#endif
