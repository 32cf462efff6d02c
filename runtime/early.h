/* SPDX-License-Identifier: MIT
 *
 * Calls that come before libc is ready: ifunc resolvers and .preinit_array. There may be no
 * thread-locals yet, nor relocated pointers, so they are only counted, in a small tree that joins
 * the recording when the runtime's constructor runs. */
#ifndef DWELL_EARLY_H
#define DWELL_EARLY_H

#include "call.h"

bool dwell_early_is_over(void);

/* These do nothing once it is over. */
void dwell_early_enter(const struct dwell_call *call);
void dwell_early_leave(uintptr_t return_address);

/* Ends it, and starts recording if there were calls. */
void dwell_early_end(void);

#endif
