/* SPDX-License-Identifier: MIT
 * The frames of regions; see regions.h. */
#ifndef DWELL_PLACEMENT_H
#define DWELL_PLACEMENT_H

#include "frames.h"

/* Where the frame of a region goes that no function with hooks is around: above all calls on the
 * thread's own stack, and otherwise here. */
uintptr_t dwell_placement_outermost(struct dwell_thread *thread, uintptr_t here);

/* Null past the cap on contexts. */
struct dwell_edge *dwell_placement_edge(struct dwell_pass *pass, struct dwell_frame *host,
                                        const struct dwell_region *region);

/* Pops what is over at `spot`. */
void dwell_placement_catch_up(struct dwell_pass *pass, struct dwell_spot spot);

/* Makes the frame of a region that is ending spent, if it has one. */
void dwell_placement_spend(struct dwell_thread_record *record, const struct dwell_opening *opening);

DWELL_INLINE bool dwell_placement_is_of(const struct dwell_frame *frame,
                                        const struct dwell_opening *opening)
{
    return frame->position && dwell_frame_is_region(frame) && frame->opening == opening->number;
}

/* Its call moves along with it. */
DWELL_INLINE void dwell_placement_push(struct dwell_pass *pass, struct dwell_opening *opening,
                                       const struct dwell_frame *host, struct dwell_edge *edge,
                                       uintptr_t here)
{
    struct dwell_thread_record *record = pass->thread->record;
    uintptr_t position = dwell_frame_is_root(host) ? dwell_placement_outermost(pass->thread, here)
                                                   : dwell_frame_position(host);
    struct dwell_frame *frame = dwell_stack_next_place(record);
    if (dwell_unlikely(!frame))
        return;
    bool is_timed = edge->entry.variant & DWELL_VARIANT_TIMED;
    if (opening->is_counted && opening->edge)
        opening->edge->calls--;
    edge->calls += opening->is_counted;
    edge->timed_calls += is_timed;
    opening->has_frame = true;
    opening->edge = edge;
    frame->opening = opening->number;
    dwell_stack_push_at(frame, edge, position | (is_timed ? 0 : DWELL_FRAME_LEAVING),
                        &(uintptr_t){(uintptr_t)host->return_address});
    if (is_timed)
        dwell_frames_start_timing(record, frame, 0);
}

#endif
