/* SPDX-License-Identifier: MIT
 * Walks the real stack, through code with hooks and without, to the first call that has a frame. */
#ifndef DWELL_UNWIND_H
#define DWELL_UNWIND_H

#include "call.h"
#include "real_stack.h"

/* For a call that has a real frame of its own. Moves `*frame` down the shadow stack past calls that
 * are certainly over. Returns whether it is then known to be the caller's. */
bool dwell_unwind_to_caller(struct dwell_real_stack *stack, const struct dwell_call *call,
                            struct dwell_frame **frame);

#endif
