/* SPDX-License-Identifier: MIT
 * Entering and leaving functions, for every case that fast.h does not take. Safe in a signal
 * handler, also one that interrupts a hook. */
#ifndef DWELL_CALLS_H
#define DWELL_CALLS_H

#include "thread.h"

void dwell_calls_enter(struct dwell_call *call);

/* The function at `position` returns, or jumps to `tail_target` if that is not zero. */
void dwell_calls_return(uintptr_t position, uintptr_t tail_target);

/* `function` ends, with its exit hook at `spot`. */
void dwell_calls_exit(uintptr_t function, uintptr_t return_address, struct dwell_spot spot);

/* A call whose return address lay at `position` has just returned, and may have waited. */
void dwell_calls_poll(uintptr_t position, uintptr_t return_address);

/* The innermost frame that is live at `spot`. */
struct dwell_frame *dwell_calls_running(struct dwell_thread *thread, struct dwell_spot spot);

/* Opens a frame like one of another thread or process, whose call has been counted there. */
void dwell_calls_inherit(struct dwell_pass *pass, const struct dwell_frame *frame);

/* The edge from the context of `from` for a call that no hook has announced, and that has its
 * identity. Null without memory. */
struct dwell_edge *dwell_calls_edge(struct dwell_pass *pass, struct dwell_edge *from,
                                    const struct dwell_call *call, uint8_t flags);

/* Counts a call that no hook has announced, and opens its frame above `caller`. It is a call from
 * the context of `from`. Null without memory. */
struct dwell_frame *dwell_calls_open(struct dwell_pass *pass, const struct dwell_frame *caller,
                                     struct dwell_edge *from, struct dwell_call *call);

/* Closes the frames above `frame`; all, if it is null. */
void dwell_calls_abandon_above(struct dwell_thread *thread, const struct dwell_frame *frame);

/* Charges the time up to now. */
void dwell_calls_settle(struct dwell_thread *thread);

#endif
