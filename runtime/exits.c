/* SPDX-License-Identifier: MIT
 * The part of calls.h that finds which frames are over. */
#include "ancestry.h"
#include "calls.h"
#include "early.h"
#include "steps.h"

/* An exit that matches no frame is ignored: its call began before recording did. */
DWELL_INLINE void leave(struct dwell_pass *pass, struct dwell_frame *frame, uintptr_t tail_target)
{
    if (dwell_likely(frame)) {
        dwell_step_check_inlined_above(frame);
        dwell_frames_clear_above(pass, frame);
        if (!tail_target) {
            dwell_frames_pop(pass, 0);
            dwell_step_keep_regions(pass);
        } else {
            dwell_frame_mark_leaving(frame, tail_target);
            /* If the target has no hooks, the poll after the call is what ends the timing. */
            if (frame->position & DWELL_FRAME_TIMED)
                dwell_self.tick = DWELL_NO_TICK;
        }
    }
    dwell_step_end(pass);
}

DWELL_INLINE struct dwell_frame *frame_at(const struct dwell_thread *thread, uintptr_t position)
{
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
    while (dwell_frame_position(frame) < position ||
           (dwell_frame_position(frame) > position &&
            dwell_real_stack_is_alternate(&thread->real_stack, dwell_frame_position(frame))))
        frame = dwell_frame_below(frame);
    frame = dwell_frame_below_regions(frame);
    return dwell_frame_position(frame) == position ? frame : NULL;
}

DWELL_HOOK_CODE void dwell_calls_return(uintptr_t position, uintptr_t tail_target)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread)) {
        if (!tail_target)
            dwell_early_leave(*(const uintptr_t *)position);
        return;
    }
    struct dwell_pass pass = dwell_step_open(thread, position);
    dwell_step_begin(&pass);
    struct dwell_frame *frame = frame_at(thread, position);
    if (dwell_unlikely(!frame) && dwell_step_follow(&pass, position, *(const uintptr_t *)position))
        frame = frame_at(thread, position);
    leave(&pass, frame, tail_target);
}

/* A function that has both kinds of hook may have jumped to a part of itself, which mcount alone
 * has seen. */
DWELL_INLINE bool is_call_of(const struct dwell_frame *frame, uintptr_t function,
                             uintptr_t return_address)
{
    return frame->return_address == return_address &&
           (DWELL_FUNCTION_ADDRESS(frame->edge->function) == function ||
            frame->edge->hook == DWELL_HOOK_MCOUNT);
}

/* Deeper calls of a recursion may have ended unseen, so it is the last such frame up to the hook's
 * position; or else the first beyond it. Null if there is none. */
DWELL_INLINE struct dwell_frame *exited_frame(uintptr_t function, uintptr_t return_address,
                                              uintptr_t position, bool is_gone)
{
    /* Arguments that were pushed at one hook may have been popped by the other. */
    enum { SLACK = 128 };
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top), *found = NULL;
    for (uintptr_t at; (at = dwell_frame_position(frame)) <= position - is_gone;
         frame = dwell_frame_below(frame))
        if (is_call_of(frame, function, return_address) && (is_gone || at + SLACK >= position) &&
            !(found && dwell_frame_position(found) == at))
            found = frame;
    for (; !found && !is_gone && !dwell_frame_is_root(frame); frame = dwell_frame_below(frame))
        if (is_call_of(frame, function, return_address))
            found = frame;
    return found;
}

DWELL_HOOK_CODE void dwell_calls_exit(uintptr_t function, uintptr_t return_address,
                                      struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread)) {
        dwell_early_leave(return_address);
        return;
    }
    struct dwell_pass pass = dwell_step_open(thread, spot.position);
    dwell_step_begin(&pass);
    bool is_gone = spot.code == return_address;
    struct dwell_frame *frame = dwell_self.top;
    if (dwell_unlikely(!dwell_frame_exits_at(frame, spot.position, is_gone) ||
                       !is_call_of(frame, function, return_address))) {
        dwell_step_follow(&pass, spot.position, spot.code);
        frame = exited_frame(function, return_address, spot.position, is_gone);
    }
    leave(&pass, frame, 0);
}

DWELL_HOOK_CODE void dwell_calls_poll(uintptr_t position, uintptr_t return_address)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread) {
        /* In the child of a raw clone, the old stack is the parent's. */
        if (dwell_self.generation)
            dwell_thread_detach();
        return;
    }
    struct dwell_pass pass = dwell_step_open(thread, position);
    dwell_step_begin_unsettled(&pass);
    dwell_step_follow(&pass, position, return_address);
    struct dwell_frame *top = dwell_frame_at(dwell_self.top), *live = top;
    const struct dwell_frame *callee = NULL;
    for (; dwell_frame_position(live) <= position; live = dwell_frame_below(live))
        callee = live;
    /* Dead frames are from this very call, or from a wait that a jump has cut short; or else they
     * were dead all through the call. */
    bool just_ended =
        callee && (callee->return_address == return_address || thread->record->awaited);
    if ((dwell_step_take_tick() || thread->record->awaited ||
         (callee && !just_ended && (top->position & DWELL_FRAME_TIMED))) &&
        pass.ledger == DWELL_UNSETTLED)
        dwell_pass_settle_on(&pass, just_ended ? top : live, thread->ledger.long_interval_ns);
    thread->record->awaited = DWELL_WAIT_NONE;
    dwell_frames_pop_above(&pass, live, just_ended ? 0 : DWELL_EDGE_LATE_EXIT);
    dwell_step_keep_regions(&pass);
    dwell_step_end(&pass);
}

DWELL_HOOK_CODE struct dwell_frame *dwell_calls_running(struct dwell_thread *thread,
                                                        struct dwell_spot spot)
{
    struct dwell_pass pass = dwell_step_open(thread, spot.position);
    dwell_step_begin_unsettled(&pass);
    dwell_step_follow(&pass, spot.position, spot.code);
    dwell_step_end(&pass);
    struct dwell_frame *frame =
        dwell_ancestry_find_running(&thread->real_stack, dwell_self.top, spot.position);
    /* One that is just there has either jumped here or returned. */
    bool has_returned = dwell_frame_position(frame) == spot.position && spot.code &&
                        frame->return_address != spot.code;
    return has_returned ? dwell_frame_below(dwell_frame_below_regions(frame)) : frame;
}

void dwell_calls_abandon_above(struct dwell_thread *thread, const struct dwell_frame *frame)
{
    struct dwell_pass pass = dwell_step_open(thread, DWELL_CALLER_POSITION());
    dwell_step_begin(&pass);
    dwell_frames_clear_above(&pass, frame);
    dwell_step_end(&pass);
}

void dwell_calls_settle(struct dwell_thread *thread)
{
    struct dwell_pass pass = dwell_step_open(thread, DWELL_CALLER_POSITION());
    dwell_step_begin(&pass);
    dwell_pass_settle(&pass);
    dwell_step_end(&pass);
}
