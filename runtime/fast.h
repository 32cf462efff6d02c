/* SPDX-License-Identifier: MIT
 *
 * The common case of every hook: an untimed call along a known edge. Each function returns false,
 * having changed nothing, for any other case; calls.h then deals with it.
 *
 * An edge is known by its caller's context, its callee, and the distance between their positions
 * on the real stack. A frame that longjmp or an exception left behind lies at another distance
 * than a live caller would, so one lookup both finds the edge and vouches for the caller. */
#ifndef DWELL_FAST_H
#define DWELL_FAST_H

#include "process.h"
#include "stack.h"
#include "thread.h"
#include "tree.h"

DWELL_INLINE bool dwell_fast_is_open(void)
{
    const volatile uint64_t *tick_word = dwell_process.tick_word;
    return dwell_likely(tick_word) && dwell_likely(*tick_word == dwell_self.tick);
}

DWELL_INLINE bool dwell_fast_enter(uintptr_t function, uintptr_t position,
                                   const uintptr_t *return_address)
{
    if (!dwell_fast_is_open())
        return false;
    struct dwell_frame *top = dwell_self.top;
    struct dwell_edge *edge = (struct dwell_edge *)dwell_table_find(
        &dwell_self.edges, dwell_tree_key(top->edge, function), &top->position, position);
    if (dwell_unlikely(!edge) || dwell_unlikely(top[1].position))
        return false;
    dwell_arch_increment(&edge->calls);
    dwell_stack_push_at(top + 1, edge, position, return_address);
    return true;
}

/* The function at `position` is about to return. */
DWELL_INLINE bool dwell_fast_return(uintptr_t position)
{
    if (!dwell_fast_is_open())
        return false;
    struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely(top->position != position))
        return false;
    dwell_stack_pop_to(top, top - 1);
    return true;
}

/* The function at `position` is about to make a tail call. */
DWELL_INLINE bool dwell_fast_jump(uintptr_t position, uintptr_t target)
{
    if (!dwell_fast_is_open())
        return false;
    struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely(top->position != position))
        return false;
    dwell_frame_mark_leaving(top, target);
    return true;
}

/* `function` is about to end. Its position tells nothing, as it may have moved the stack. */
DWELL_INLINE bool dwell_fast_exit(uintptr_t function)
{
    if (!dwell_fast_is_open())
        return false;
    struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely(top->edge->function != function) ||
        dwell_unlikely(top->position & DWELL_FRAME_FLAGS))
        return false;
    dwell_stack_pop_to(top, top - 1);
    return true;
}

/* Whether this call of mcount is known to be followed by the same function's
 * -finstrument-functions hook, which leaves it nothing to do. */
DWELL_INLINE bool dwell_fast_is_twin(uintptr_t site)
{
    return dwell_fast_is_open() && dwell_table_first(&dwell_self.edges, site);
}

#endif
