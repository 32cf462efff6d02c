/* SPDX-License-Identifier: MIT
 *
 * Tells live frames from dead ones by looking at the real stack. A frame dies unseen by longjmp,
 * by an exception, after a tail call to uninstrumented code, and always under plain -pg. */
#ifndef DWELL_ANCESTRY_H
#define DWELL_ANCESTRY_H

#include "call.h"

/* What is known of a thread's stacks. */
struct dwell_real_stack {
    uintptr_t readable_from; /* up to `top` */
    uintptr_t top;
    bool at_guard;
    uintptr_t alternate_start; /* of the signal stack that a hook last ran on */
    uintptr_t alternate_size;
};

void dwell_ancestry_init(struct dwell_real_stack *stack);

/* The caller of a call that is no tail call. Changes nothing on the shadow stack. */
struct dwell_caller dwell_ancestry_find_caller(struct dwell_real_stack *stack,
                                               const struct dwell_call *call);

/* Whether the caller is the callee itself, as its call of mcount recorded it a moment ago. */
bool dwell_ancestry_is_twin(const struct dwell_caller *caller, const struct dwell_call *call);

/* The innermost frame that is live for code which runs with the given stack pointer. */
struct dwell_frame *dwell_ancestry_find_running(struct dwell_real_stack *stack, uintptr_t pointer);

static inline bool dwell_ancestry_is_alternate(const struct dwell_real_stack *stack,
                                               uintptr_t position)
{
    return position - stack->alternate_start < stack->alternate_size;
}

#endif
