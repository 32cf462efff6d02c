/* SPDX-License-Identifier: MIT */
#ifndef DWELL_CALL_H
#define DWELL_CALL_H

#include "arch.h"

/* Where a hook looks for its edge among the caller's slots; see slots.h. */
struct dwell_slot_key {
    uint64_t tag; /* without the distance; zero if the hook uses no slots */
    uint32_t index;
};

/* What an entry hook knows. */
struct dwell_call {
    enum dwell_hook_kind hook;
    uintptr_t function; /* the same at every entry of the function, and inside it */
    uint64_t identity;  /* the same, as edges have it; the slow path fills it in */
    uintptr_t site;     /* where the hook returns to */
    /* For -finstrument-functions, the stack pointer after the prologue; otherwise where the return
     * address lies. */
    uintptr_t position;
    uintptr_t return_address;
    struct dwell_slot_key key;
    uintptr_t caller_position; /* by the frame pointer, if mcount has one, and true if the caller
                                  has too */
};

/* Who made a call. */
struct dwell_caller {
    struct dwell_frame *frame; /* frames above it are dead */
    uint8_t edge_flags;        /* DWELL_EDGE_SHARES_FRAME, DWELL_EDGE_TAIL */
    bool is_certain;
    bool by_signal; /* on the alternate stack, where distances vouch for nothing */
};

/* Where the program is. */
struct dwell_spot {
    uintptr_t position; /* on the real stack; no frame of a live call lies below it */
    uintptr_t code;     /* in the function that runs there; zero if not known */
};

/* A call of the edge's function, from nowhere. */
DWELL_INLINE struct dwell_call dwell_call_along(const struct dwell_edge *edge)
{
    return (struct dwell_call){.hook = edge->hook,
                               .function = DWELL_FUNCTION_ADDRESS(edge->function),
                               .identity = edge->function,
                               .site = (uintptr_t)edge->site};
}

/* Whether a -finstrument-functions hook is near the start of its function, as an inlined one's is
 * only by chance. */
DWELL_INLINE bool dwell_call_is_in_prologue(const struct dwell_call *call)
{
    enum { LONGEST_PROLOGUE = 256 };
    return call->site - call->function <= LONGEST_PROLOGUE;
}

/* Whether the frame's hook lies between the start of the function and the call's hook. */
DWELL_INLINE bool dwell_call_follows_hook_of(const struct dwell_call *call,
                                             const struct dwell_frame *frame)
{
    return (uintptr_t)frame->edge->site - call->function < call->site - call->function;
}

/* Whether a hook that has the frame's return address can be a later one of the same function. */
DWELL_INLINE bool dwell_call_may_continue(const struct dwell_call *call,
                                          const struct dwell_frame *frame)
{
    return call->hook == DWELL_HOOK_CYG && frame->return_address == call->return_address &&
           (!dwell_call_is_in_prologue(call) || dwell_call_follows_hook_of(call, frame));
}

#endif
