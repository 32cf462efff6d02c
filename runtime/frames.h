/* SPDX-License-Identifier: MIT
 * Opens and closes frames on the slow path, with their timing. */
#ifndef DWELL_FRAMES_H
#define DWELL_FRAMES_H

#include "output.h"
#include "pass.h"
#include "regions/regions.h"

/* A call that ends inside a signal handler, while the ledger is held below, is not kept. */
DWELL_INLINE void dwell_frames_keep_call(const struct dwell_pass *pass, struct dwell_edge *edge,
                                         uint64_t start_ns, uint64_t earlier_ns)
{
    struct dwell_thread *thread = pass->thread;
    uint64_t end_ns = thread->record->stamp_ns;
    if (pass->ledger != DWELL_HOLDING)
        return;
    if (edge->flags & DWELL_EDGE_TRACED) {
        dwell_trace_add(&thread->trace, thread->record, edge, start_ns, end_ns);
    } else {
        dwell_timing_end_call(edge, end_ns - start_ns);
        dwell_timeline_add_call(thread, edge, start_ns, end_ns, earlier_ns);
    }
}

/* Pops the top place. `late_flag` is DWELL_EDGE_LATE_EXIT if its call ended unseen. */
DWELL_INLINE void dwell_frames_pop(struct dwell_pass *pass, uint8_t late_flag)
{
    struct dwell_frame *top = dwell_self.top;
    uint64_t position = top->position;
    bool is_region =
        (position & (DWELL_FRAME_TIMED | DWELL_FRAME_LEAVING)) && dwell_frame_is_region(top);
    if (dwell_unlikely(is_region) && top->opening)
        dwell_regions_lose_frame(pass->thread, top);
    if (position & DWELL_FRAME_TIMED) {
        dwell_pass_settle(pass);
        if (dwell_likely(!is_region)) {
            dwell_frames_keep_call(pass, top->edge, top->started_ns, top->earlier_ns);
            top->edge->flags |= late_flag;
        }
        pass->thread->record->owner = top->outer_owner;
    }
    if (dwell_unlikely(position == DWELL_FRAME_BOUNDARY))
        dwell_self.top = top->link;
    else if (dwell_likely(position != DWELL_ROOT_POSITION))
        dwell_stack_pop_to(top, top - 1);
}

/* Holes right above `frame` stay: they belong to a hook that a signal has interrupted. */
DWELL_INLINE void dwell_frames_pop_above(struct dwell_pass *pass, const struct dwell_frame *frame,
                                         uint8_t late_flag)
{
    for (const struct dwell_frame *top;
         (top = dwell_frame_at(dwell_self.top)) != frame && !dwell_frame_is_root(top);)
        dwell_frames_pop(pass, late_flag);
}

/* The same with the holes. Null stands for the root. */
DWELL_INLINE void dwell_frames_clear_above(struct dwell_pass *pass, const struct dwell_frame *frame)
{
    while (dwell_self.top != frame && !dwell_frame_is_root(dwell_self.top))
        dwell_frames_pop(pass, DWELL_EDGE_LATE_EXIT);
}

/* The pass must have settled. */
DWELL_INLINE void dwell_frames_start_timing(struct dwell_thread_record *record,
                                            struct dwell_frame *frame, uint64_t earlier_ns)
{
    frame->started_ns = record->stamp_ns;
    frame->earlier_ns = earlier_ns;
    frame->outer_owner = record->owner;
    dwell_barrier();
    frame->position |= DWELL_FRAME_TIMED;
    dwell_barrier();
    record->owner = frame->edge;
}

/* Null without memory. */
DWELL_INLINE struct dwell_frame *dwell_frames_place(struct dwell_thread_record *record,
                                                    struct dwell_edge *edge, uintptr_t position,
                                                    uintptr_t return_address)
{
    struct dwell_frame *place = dwell_stack_next_place(record);
    if (dwell_likely(place))
        dwell_stack_push_at(place, edge, position, &return_address);
    else
        dwell_output_note_loss(DWELL_LOSS_MEMORY);
    return place;
}

DWELL_INLINE void dwell_frames_push(struct dwell_pass *pass, struct dwell_edge *edge,
                                    const struct dwell_call *call)
{
    struct dwell_thread_record *record = pass->thread->record;
    bool timed = false;
    if (edge->entry.variant & DWELL_VARIANT_TIMED) {
        dwell_pass_settle(pass);
        timed = dwell_timing_begin_call(edge);
    }
    if (timed && call->hook == DWELL_HOOK_TINY) {
        /* Only a trace times it. With no exit hook, it ends as it starts. */
        dwell_frames_keep_call(pass, edge, record->stamp_ns, 0);
        return;
    }
    if (!timed && (call->hook == DWELL_HOOK_LEAF || call->hook == DWELL_HOOK_TINY))
        return;
    struct dwell_frame *frame =
        dwell_frames_place(record, edge, call->position, call->return_address);
    if (timed && dwell_likely(frame))
        dwell_frames_start_timing(record, frame, 0);
}

#endif
