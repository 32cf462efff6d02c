/* SPDX-License-Identifier: MIT
 *
 * Follows a thread from one stack to another, however the program switches. The shadow stack holds
 * the frames of one real stack. When a hook runs on another, they are parked, and those of that
 * stack come back, from whichever thread had them. So every fiber's calls hang under the root. */
#ifndef DWELL_FIBERS_H
#define DWELL_FIBERS_H

#include "call.h"
#include "pool.h"

struct dwell_pass;
struct dwell_thread;

struct dwell_fibers {
    struct dwell_pooled pooled; /* on the list of threads that have left their own stacks */
    uint32_t turn;              /* counts switches, above the flags below */
};

enum {
    /* The fiber went on in another thread before this one saw it leave. */
    DWELL_TURN_STOLEN = 1,
    DWELL_TURN_SWITCHING = 2,
};

/* Once in each process. Calls libc. */
void dwell_fibers_reset(void);

/* Switches to the stack of `spot` if need be, and tells whether it did. */
bool dwell_fibers_follow(struct dwell_pass *pass, struct dwell_spot spot);
bool dwell_fibers_follow_call(struct dwell_pass *pass, const struct dwell_call *call);

/* Drops the frames of a fiber that was stolen. */
void dwell_fibers_give_up(struct dwell_pass *pass);

/* Where a sample at `spot` belongs if it is not on the current stack; else null. It does not
 * switch. The edge is the thread's own, and not merged. */
struct dwell_edge *dwell_fibers_locate(struct dwell_thread *thread, struct dwell_spot spot);

#endif
