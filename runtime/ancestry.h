/* SPDX-License-Identifier: MIT
 *
 * Tells live frames from dead ones by looking at the real stack. A frame dies unseen by longjmp,
 * by an exception, after a tail call to uninstrumented code, and always under plain -pg.
 * Unwind tables decide where the code has them; elsewhere it goes by return addresses. */
#ifndef DWELL_ANCESTRY_H
#define DWELL_ANCESTRY_H

#include "call.h"
#include "real_stack.h"

/* The caller of a call that is no tail call. Changes nothing on the shadow stack. */
struct dwell_caller dwell_ancestry_find_caller(struct dwell_real_stack *stack,
                                               const struct dwell_call *call);

/* Whether the caller is the callee itself, as its call of mcount recorded it a moment ago. */
bool dwell_ancestry_is_twin(const struct dwell_caller *caller, const struct dwell_call *call);

/* From `top` down, the first frame that is live for code which runs with that stack pointer. */
struct dwell_frame *dwell_ancestry_find_running(struct dwell_real_stack *stack,
                                                struct dwell_frame *top, uintptr_t pointer);

/* False if the frame's return address is seen to be gone from the real stack. */
bool dwell_ancestry_is_intact(struct dwell_real_stack *stack, struct dwell_frame *frame);

#endif
