/* SPDX-License-Identifier: MIT
 * The slow paths of the hooks that `dwell compile` expands; their exits use __return__. */
#include "calls.h"
#include "fast.h"
#include "guess.h"

#define MUST_LIE_AT(offset, type, member) \
    _Static_assert(offsetof(struct type, member) == (offset), #offset)

MUST_LIE_AT(DWELL_AT_STATE_TOP, dwell_self, top);
MUST_LIE_AT(DWELL_AT_STATE_TICK, dwell_self, tick);
MUST_LIE_AT(DWELL_AT_STATE_TICK_WORD, dwell_self, tick_word);
MUST_LIE_AT(DWELL_AT_FRAME_POSITION, dwell_frame, position);
MUST_LIE_AT(DWELL_AT_FRAME_SLOTS, dwell_frame, slots);
MUST_LIE_AT(DWELL_AT_FRAME_EDGE, dwell_frame, edge);
MUST_LIE_AT(DWELL_AT_FRAME_RETURN, dwell_frame, return_address);
MUST_LIE_AT(DWELL_AT_EDGE_CALLS, dwell_edge, calls);
MUST_LIE_AT(DWELL_AT_EDGE_SLOTS, dwell_edge, slots);
MUST_LIE_AT(DWELL_AT_SLOT_TAG, dwell_slot, tag);
MUST_LIE_AT(DWELL_AT_SLOT_EDGE, dwell_slot, edge);
_Static_assert(sizeof(struct dwell_frame) == DWELL_FRAME_SIZE, "DWELL_FRAME_SIZE");
_Static_assert(sizeof(struct dwell_slot) == DWELL_SLOT_SIZE, "DWELL_SLOT_SIZE");

/* The word below `stack` is where the call of dwell_inline_enter returns to. */
DWELL_INLINE struct dwell_call call_at(const uintptr_t *stack)
{
    const struct dwell_inline_miss *miss = (const struct dwell_inline_miss *)stack[-1];
    uintptr_t site = (uintptr_t)(miss + 1) + (uintptr_t)(intptr_t)miss->site;
    uint32_t id = (uint32_t)miss->id, shape = id % (1 << DWELL_ID_SHAPE_BITS);
    return (struct dwell_call){
        .hook = shape == DWELL_SHAPE_CALLER ? DWELL_HOOK_FENTRY
                : shape == DWELL_SHAPE_LEAF ? DWELL_HOOK_LEAF
                                            : DWELL_HOOK_TINY,
        .function = site,
        .site = site,
        .position = (uintptr_t)stack,
        .return_address = *stack,
        .key = {.tag = site + id, .index = (id >> DWELL_ID_SHAPE_BITS) % DWELL_SLOT_COUNT}};
}

DWELL_INLINE bool land(const struct dwell_call *call)
{
    return dwell_fast_land(call->key, call->position, call->hook == DWELL_HOOK_FENTRY);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS static void enter_slowly(const uintptr_t *stack)
{
    struct dwell_call call = call_at(stack);
    if (!dwell_fast_has_jumped(stack) || !dwell_guess_is_tail_call(dwell_self.top, &call) ||
        !land(&call))
        dwell_calls_enter(&call);
}

/* Tail calls from other files, to weak functions and through pointers all come here. */
DWELL_EXPORT DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS void dwell_inline_enter(void)
{
    const uintptr_t *stack = DWELL_CALLER_STACK();
    struct dwell_call call = call_at(stack);
    if (!dwell_fast_has_jumped(stack) ||
        !dwell_guess_starts_at(dwell_self.top->tail_target, call.site, call.site) || !land(&call))
        enter_slowly(stack);
}

/* Called where any call could be, with the registers that hold results still live. */
DWELL_EXPORT DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS void dwell_inline_poll(void)
{
    const uintptr_t *own_return = DWELL_CALLER_STACK() - 1;
    dwell_calls_poll((uintptr_t)own_return, *own_return - DWELL_POLL_SIZE);
}
