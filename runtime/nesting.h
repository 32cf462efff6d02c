/* SPDX-License-Identifier: MIT
 *
 * Hooks in a signal handler that has interrupted a hook. A hook that pops frames notes where on the
 * real stack it runs. Until it is done, handlers pop none of the frames that they find; and those
 * with no exit hooks, which would leave their own frames behind, keep them on a stack aside. */
#ifndef DWELL_NESTING_H
#define DWELL_NESTING_H

#include "thread.h"

/* The position of the hook that the one at `position` has interrupted; else zero. */
DWELL_INLINE uintptr_t dwell_nesting_begin(struct dwell_thread *thread, uintptr_t position)
{
    enum { DEEPEST_HANDLER = 65536 };
    uintptr_t outer = dwell_self.hook_position;
    /* One that is anywhere else was left by a jump. */
    if (dwell_unlikely(outer) &&
        (outer - position - DWELL_SMALLEST_SIGNAL_FRAME < DEEPEST_HANDLER ||
         dwell_real_stack_check_alternate(&thread->real_stack, position)))
        return outer;
    dwell_self.hook_position = position;
    dwell_barrier();
    return 0;
}

DWELL_INLINE void dwell_nesting_end(uintptr_t outer)
{
    dwell_barrier();
    dwell_self.hook_position = outer;
}

#endif
