/* SPDX-License-Identifier: MIT */
#include "regions/placement.h"

#include "ancestry.h"
#include "calls.h"

uintptr_t dwell_placement_outermost(struct dwell_thread *thread, uintptr_t here)
{
    struct dwell_real_stack *stack = &thread->real_stack;
    uintptr_t position =
        dwell_real_stack_is_own(stack, here) ? stack->top - 1 : here + 2 * sizeof(uint64_t);
    return position & ~(uintptr_t)DWELL_FRAME_FLAGS;
}

/* Its function differs with the function around it, so that the
 * folding of a recursion cannot move it to another. */
struct dwell_edge *dwell_placement_edge(struct dwell_pass *pass, struct dwell_frame *host,
                                        const struct dwell_region *region)
{
    if (host->edge->flags & DWELL_EDGE_MERGED)
        return NULL;
    uint64_t around = dwell_table_mix(dwell_frame_below_regions(host)->edge->function);
    struct dwell_call call = {.hook = DWELL_HOOK_REGION,
                              .identity = region->record->id | around
                                                                   << DWELL_FUNCTION_ADDRESS_BITS,
                              .site = (uintptr_t)host->edge->site};
    struct dwell_edge *edge = dwell_calls_edge(pass, host->edge, &call, DWELL_EDGE_SHARES_FRAME);
    return edge && !(edge->flags & DWELL_EDGE_MERGED) ? edge : NULL;
}

/* A function whose frame is just there has jumped here. */
void dwell_placement_catch_up(struct dwell_pass *pass, struct dwell_spot spot)
{
    dwell_fibers_follow(pass, spot);
    struct dwell_frame *live =
        dwell_ancestry_find_running(&pass->thread->real_stack, dwell_self.top, spot.position);
    while (dwell_frame_position(live) == spot.position)
        live = dwell_frame_below(live);
    dwell_frames_pop_above(pass, live, DWELL_EDGE_LATE_EXIT);
}

/* The timed calls above it now have its outer owner around them. */
static void spend_frame(struct dwell_thread_record *record, struct dwell_frame *spent)
{
    if (spent->position & DWELL_FRAME_TIMED) {
        struct dwell_edge **owner = &record->owner;
        for (struct dwell_frame *frame = dwell_frame_at(dwell_self.top); frame != spent;
             frame = dwell_frame_below(frame))
            owner = frame->position & DWELL_FRAME_TIMED ? &frame->outer_owner : owner;
        *owner = spent->outer_owner;
    }
    spent->opening = 0;
    spent->slots = dwell_no_slots;
    spent->position = dwell_frame_position(spent) | DWELL_FRAME_LEAVING;
}

void dwell_placement_spend(struct dwell_thread_record *record, const struct dwell_opening *opening)
{
    for (struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
         opening->has_frame && !dwell_frame_is_root(frame); frame = dwell_frame_below(frame)) {
        if (dwell_placement_is_of(frame, opening)) {
            spend_frame(record, frame);
            break;
        }
    }
}

DWELL_HOOK_CODE void dwell_regions_lose_frame(struct dwell_thread *thread,
                                              const struct dwell_frame *frame)
{
    struct dwell_regions *regions = thread->regions;
    for (size_t i = regions->count; i--;) {
        if (regions->open[i].number == frame->opening) {
            regions->open[i].has_frame = false;
            regions->open[i].is_orphan = regions->has_orphans = true;
            return;
        }
    }
}

DWELL_HOOK_CODE void dwell_regions_align(struct dwell_pass *pass)
{
    struct dwell_regions *regions = pass->thread->regions;
    dwell_pass_settle(pass);
    if (pass->ledger != DWELL_HOLDING || pass->outer_hook)
        return;
    struct dwell_frame *kept = dwell_frame_at(dwell_self.top);
    for (struct dwell_frame *frame = kept; dwell_frame_is_region(frame);) {
        bool is_spent = dwell_frame_is_spent(frame);
        frame = dwell_frame_below(frame);
        kept = is_spent ? frame : kept;
    }
    dwell_frames_pop_above(pass, kept, 0);
    for (size_t i = 0; regions->has_orphans && i < regions->count; i++) {
        struct dwell_opening *opening = &regions->open[i];
        struct dwell_frame *host = dwell_frame_at(dwell_self.top);
        struct dwell_edge *edge =
            opening->is_orphan ? dwell_placement_edge(pass, host, opening->region) : NULL;
        if (edge)
            dwell_placement_push(pass, opening, host, edge, DWELL_CALLER_POSITION());
        opening->is_orphan = false;
    }
    regions->has_orphans = false;
}
