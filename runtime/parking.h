/* SPDX-License-Identifier: MIT
 * The shadow stacks of a process's suspended fibers, by address. Any thread may use it, with no
 * lock. */
#ifndef DWELL_PARKING_H
#define DWELL_PARKING_H

#include "pool.h"
#include "snapshot.h"

struct dwell_parked {
    struct dwell_pooled pooled;
    uint32_t is_suspended; /* otherwise it is spare, or one thread is working on it */
    uintptr_t outermost;   /* the position of its first frame */
    struct dwell_snapshot snapshot;
};

/* Whether any fiber has been parked. */
bool dwell_parking_is_used(void);

/* Copies a thread's frames, of which there must be some. The result is the caller's until it offers
 * it or frees it. Null without memory. */
struct dwell_parked *dwell_parking_fill(const struct dwell_thread *thread, struct dwell_frame *top);
void dwell_parking_offer(struct dwell_parked *parked);

/* Makes an offered one the caller's, unless another thread was first. */
bool dwell_parking_claim(struct dwell_parked *parked);
void dwell_parking_free(struct dwell_parked *parked);

/* Visits the offered ones that start at or above `lowest`, and that may reach down to `highest`;
 * roughly the nearest first. It ends soon after `visit` has returned true. */
void dwell_parking_visit(uintptr_t lowest, uintptr_t highest,
                         bool (*visit)(struct dwell_parked *parked, void *data), void *data);

#endif
