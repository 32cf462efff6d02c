/* SPDX-License-Identifier: MIT
 * A quick guess at who made a call. It holds if it is certain or leads to a known edge; ancestry.h
 * has the thorough answer. */
#ifndef DWELL_GUESS_H
#define DWELL_GUESS_H

#include "modules.h"
#include "stack.h"

/* Whether the entry hook at `site` belongs to the function that starts at `start`, rather than the
 * one at `rival`. */
DWELL_INLINE bool dwell_guess_starts_at(uintptr_t start, uint64_t site, uint64_t rival)
{
    enum { MOST_BYTES_BEFORE_HOOK = DWELL_ARCH_LONGEST_PROLOGUE };
    return site - start - 1 < MOST_BYTES_BEFORE_HOOK && site - start <= rival - start;
}

/* A call that takes the place of `frame` is either its tail call or its caller's next call. */
DWELL_INLINE bool dwell_guess_is_tail_call(const struct dwell_frame *frame,
                                           const struct dwell_call *call)
{
    if (frame->return_address != call->return_address)
        return false;
    const struct dwell_edge *edge = frame->edge;
    if (frame->position & DWELL_FRAME_LEAVING) {
        uintptr_t target = (uintptr_t)frame->tail_target;
        if (dwell_guess_starts_at(target, call->site, call->site) ||
            (dwell_modules_contains(edge->site_module, target) &&
             dwell_guess_starts_at(dwell_arch_follow_stub(target), call->site, call->site)))
            return true;
    }
    /* A direct call that led to the old function cannot have led to the new one. */
    if (call->site == edge->site ||
        !dwell_modules_contains(edge->site_module, call->return_address))
        return false;
    uintptr_t called = dwell_arch_call_target(call->return_address);
    return dwell_guess_starts_at(called, edge->site, call->site) ||
           ((edge->flags & DWELL_EDGE_TAIL) && edge->hook == DWELL_HOOK_MCOUNT &&
            edge->parent->site != call->site &&
            dwell_guess_starts_at(called, edge->parent->site, call->site));
}

/* The frame that the caller's frame pointer names; null if there is none. If it finds one,
 * `*callee` becomes the frame above that. */
DWELL_INLINE struct dwell_frame *dwell_guess_by_frame_pointer(struct dwell_frame *frame,
                                                              uintptr_t caller_position,
                                                              struct dwell_frame **callee)
{
    enum { MOST_DEAD_FRAMES = 64 };
    struct dwell_frame *above = *callee;
    for (int i = 0; i < MOST_DEAD_FRAMES && frame->edge->hook == DWELL_HOOK_MCOUNT; i++) {
        if (dwell_frame_position(frame) > caller_position)
            break;
        if (dwell_frame_is_named(frame, caller_position)) {
            *callee = above;
            return frame;
        }
        above = frame;
        frame = dwell_frame_below(frame);
    }
    return NULL;
}

DWELL_INLINE struct dwell_caller dwell_guess_caller(const struct dwell_call *call)
{
    bool may_share = call->hook == DWELL_HOOK_CYG;
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top), *callee = NULL;
    while (dwell_frame_position(frame) < call->position + !may_share) {
        callee = frame;
        frame = dwell_frame_below(frame);
    }
    struct dwell_frame *named =
        call->caller_position ? dwell_guess_by_frame_pointer(frame, call->caller_position, &callee)
                              : NULL;
    if (callee && !may_share && (named || dwell_frame_position(callee) == call->position) &&
        dwell_guess_is_tail_call(callee, call))
        return (struct dwell_caller){
            .frame = callee, .edge_flags = DWELL_EDGE_TAIL, .is_certain = true};
    return (struct dwell_caller){.frame = named ? named : frame};
}

#endif
