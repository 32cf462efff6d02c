/* SPDX-License-Identifier: MIT
 * Entering and leaving functions, for every case that fast.h does not take. Safe in a signal
 * handler, also one that interrupts a hook. */
#ifndef DWELL_CALLS_H
#define DWELL_CALLS_H

#include "thread.h"

void dwell_calls_enter(const struct dwell_call *call);

/* The function at `position` returns, or jumps to `tail_target` if that is not zero. */
void dwell_calls_return(uintptr_t position, uintptr_t tail_target);

/* `function` ends. Its frame is at or above `position`, which is zero if not known. */
void dwell_calls_exit(uintptr_t function, uintptr_t return_address, uintptr_t position);

/* A call whose return address lay at `position` has just returned, and may have waited. */
void dwell_calls_poll(uintptr_t position, uintptr_t return_address);

/* Opens a frame that a parent process has counted already. */
void dwell_calls_inherit(struct dwell_thread *thread, const struct dwell_call *call,
                         uint8_t edge_flags);

/* Closes every frame. */
void dwell_calls_abandon_all(struct dwell_thread *thread);

/* Charges the time up to now. */
void dwell_calls_settle(struct dwell_thread *thread);

#endif
