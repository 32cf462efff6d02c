/* SPDX-License-Identifier: MIT
 * A quick guess at who made a call. It holds if it is certain or leads to a known edge; ancestry.h
 * has the thorough answer. */
#ifndef DWELL_GUESS_H
#define DWELL_GUESS_H

#include "modules.h"
#include "stack.h"

/* Whether the entry hook at `site` belongs to the function that starts at `start`. */
DWELL_INLINE bool dwell_guess_starts_at(uintptr_t start, uintptr_t site)
{
    enum { MOST_BYTES_BEFORE_HOOK = 48 };
    return site - start - 1 < MOST_BYTES_BEFORE_HOOK;
}

/* A call that takes the place of `frame` is either its tail call or its caller's next call. */
DWELL_INLINE bool dwell_guess_is_tail_call(const struct dwell_frame *frame,
                                           const struct dwell_call *call)
{
    if (frame->return_address != call->return_address)
        return false;
    const struct dwell_edge *edge = frame->edge;
    if (frame->position & DWELL_FRAME_LEAVING) {
        uintptr_t target = frame->tail_target;
        if (dwell_guess_starts_at(target, call->site) ||
            (dwell_modules_contains(edge->site_module, target) &&
             dwell_guess_starts_at(dwell_arch_follow_stub(target), call->site)))
            return true;
    }
    /* A direct call that led to the old function cannot have led to the new one. */
    uintptr_t called = dwell_arch_call_target(call->return_address);
    return call->site != edge->site && called &&
           (dwell_guess_starts_at(called, edge->site) ||
            ((edge->flags & DWELL_EDGE_TAIL) && edge->hook == DWELL_HOOK_MCOUNT &&
             !dwell_guess_starts_at(called, call->site) &&
             dwell_guess_starts_at(called, edge->parent->site)));
}

/* The frame that the caller's frame pointer names; null if there is none. */
DWELL_INLINE struct dwell_frame *dwell_guess_by_frame_pointer(struct dwell_frame *frame,
                                                              uintptr_t caller_position)
{
    enum { MOST_DEAD_FRAMES = 64 };
    for (int i = 0; i < MOST_DEAD_FRAMES && frame->edge->hook == DWELL_HOOK_MCOUNT; i++) {
        if (dwell_frame_position(frame) >= caller_position)
            return dwell_frame_position(frame) == caller_position ? frame : NULL;
        frame = dwell_frame_below(frame);
    }
    return NULL;
}

DWELL_INLINE struct dwell_caller dwell_guess_caller(const struct dwell_call *call)
{
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
    while (dwell_frame_position(frame) < call->position)
        frame = dwell_frame_below(frame);
    if (call->hook != DWELL_HOOK_CYG && dwell_frame_position(frame) == call->position) {
        if (dwell_guess_is_tail_call(frame, call))
            return (struct dwell_caller){
                .frame = frame, .edge_flags = DWELL_EDGE_TAIL, .is_certain = true};
        frame = dwell_frame_below(frame);
    }
    struct dwell_frame *named = call->hook == DWELL_HOOK_MCOUNT
                                    ? dwell_guess_by_frame_pointer(frame, call->caller_position)
                                    : NULL;
    return (struct dwell_caller){.frame = named ? named : frame, .is_certain = named};
}

#endif
