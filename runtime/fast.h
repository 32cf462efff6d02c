/* SPDX-License-Identifier: MIT
 *
 * The common case of every hook: an untimed call along a known edge. Each function returns false,
 * having changed nothing, for any other case; calls.h then deals with it.
 *
 * `dwell compile` expands the same steps into the program's own code. */
#ifndef DWELL_FAST_H
#define DWELL_FAST_H

#include "process.h"
#include "stack.h"
#include "thread.h"
#include "tree.h"
#include "twins.h"

/* Comes before any use of dwell_self: a static program's first calls have no thread-locals. */
DWELL_INLINE bool dwell_fast_is_open(void)
{
    const volatile uint64_t *tick_word = dwell_process.tick_word;
    if (dwell_likely(tick_word))
        return dwell_likely(*tick_word == dwell_self.tick);
    return DWELL_ARCH_COUNTER_IS_CHEAP && dwell_process.state == DWELL_RECORDING &&
           dwell_clock_counted_tick() == dwell_self.tick;
}

DWELL_INLINE bool dwell_fast_enter(struct dwell_slot_key key, uintptr_t position,
                                   const uintptr_t *return_address)
{
    if (!dwell_fast_is_open())
        return false;
    struct dwell_frame *top = dwell_self.top;
    struct dwell_edge *edge = dwell_slots_find(top, key, position);
    if (dwell_unlikely(!edge) || dwell_unlikely(top[1].position))
        return false;
    dwell_stack_push_at(top + 1, edge, position, return_address);
    dwell_arch_increment(&edge->calls);
    return true;
}

/* A frame with no exit hook may be that of a call which is over. */
DWELL_INLINE bool dwell_fast_is_caller(struct dwell_frame *frame, uintptr_t return_address,
                                       uintptr_t caller_position)
{
    if (!DWELL_ARCH_PG_KEEPS_FRAME_POINTER)
        return !dwell_frame_is_doubtful(frame, return_address);
    return dwell_frame_is_named(frame, caller_position) || frame->edge->hook == DWELL_HOOK_CYG;
}

DWELL_INLINE bool dwell_fast_replace(struct dwell_slot_key key, uintptr_t position,
                                     const uintptr_t *return_address, uintptr_t floor,
                                     uintptr_t caller_position)
{
    struct dwell_frame *top = dwell_self.top, *caller = top;
    for (; caller->position <= floor; caller--)
        if (dwell_unlikely(!caller->position || (caller->position & DWELL_FRAME_FLAGS)))
            return false;
    struct dwell_edge *edge = dwell_slots_find(caller, key, position);
    if (dwell_unlikely(!edge || !dwell_fast_is_caller(caller, *return_address, caller_position)))
        return false;
    /* Another function in the same place may have made a tail call. */
    if (caller == top ? top[1].position
                      : caller[1].return_address == *return_address && caller[1].edge != edge)
        return false;
    for (; top != caller; top--)
        dwell_stack_pop_to(top, top - 1);
    dwell_stack_push_at(caller + 1, edge, position, return_address);
    dwell_arch_increment(&edge->calls);
    return true;
}

/* An entry with no exit hook: earlier calls at or below `floor` are over, and the frame pointer
 * names its caller, where there is one. */
DWELL_INLINE bool dwell_fast_enter_only(struct dwell_slot_key key, uintptr_t position,
                                        const uintptr_t *return_address, uintptr_t floor,
                                        uintptr_t caller_position)
{
    if (!dwell_fast_is_open() || dwell_unlikely(dwell_self.hook_position))
        return false;
    dwell_self.hook_position = position;
    dwell_barrier();
    bool is_done = dwell_fast_replace(key, position, return_address, floor, caller_position);
    dwell_barrier();
    dwell_self.hook_position = 0;
    return is_done;
}

/* With both kinds of hook, a function's clone leaves the frame of its mcount behind. */
DWELL_INLINE bool dwell_fast_enter_over_clone(struct dwell_slot_key key, uintptr_t position,
                                              const uintptr_t *return_address)
{
    if (!dwell_fast_is_open())
        return false;
    const struct dwell_frame *top = dwell_self.top;
    return dwell_frame_position(top) - 1 < position - 1 && top->edge->hook == DWELL_HOOK_MCOUNT &&
           top[-1].position >= position &&
           dwell_fast_enter_only(key, position, return_address, position - 1, 0);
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

/* The entry that the top frame's jump has led to. It takes over that frame, or ends it. */
DWELL_INLINE bool dwell_fast_land(struct dwell_slot_key key, uintptr_t position, bool has_frame)
{
    struct dwell_frame *top = dwell_self.top;
    struct dwell_edge *edge = dwell_slots_find_tail(top, key);
    if (dwell_unlikely(!edge))
        return false;
    if (has_frame) {
        top->edge = edge;
        top->slots = edge->slots;
        dwell_barrier();
        top->position = position;
    } else {
        dwell_stack_pop_to(top, top - 1);
    }
    dwell_arch_increment(&edge->calls);
    return true;
}

/* Whether the top frame is an untimed one that has jumped, and had this place on the real stack. */
DWELL_INLINE bool dwell_fast_has_jumped(const uintptr_t *stack)
{
    return dwell_fast_is_open() &&
           dwell_self.top->position == ((uintptr_t)stack | DWELL_FRAME_LEAVING) &&
           dwell_self.top->return_address == *stack;
}

/* `function` is about to end. */
DWELL_INLINE bool dwell_fast_exit(uintptr_t function, uintptr_t position, bool is_gone)
{
    if (!dwell_fast_is_open())
        return false;
    struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely((uint32_t)top->edge->function != (uint32_t)function) ||
        dwell_unlikely(!dwell_frame_exits_at(top, position, is_gone)) ||
        dwell_unlikely(top->position & DWELL_FRAME_FLAGS))
        return false;
    dwell_stack_pop_to(top, top - 1);
    return true;
}

DWELL_INLINE bool dwell_fast_is_twin(uintptr_t site)
{
    return dwell_twin_cache[(uint16_t)site] == site ||
           (dwell_fast_is_open() && dwell_twins_contain(site));
}

#endif
