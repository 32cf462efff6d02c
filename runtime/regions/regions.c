/* SPDX-License-Identifier: MIT */
#include "regions/regions.h"

#include "ancestry.h"
#include "calls.h"
#include "regions/records.h"
#include "steps.h"

DWELL_INLINE uint64_t paused_ns(const struct dwell_thread *thread)
{
    return dwell_unlikely(dwell_pause_state.turn) ? dwell_pause_total_ns(thread->record->stamp_ns)
                                                  : 0;
}

/* Where the frame of a region goes that no function with hooks is around: above all calls on the
 * thread's own stack, and otherwise here. */
static uintptr_t outermost_position(struct dwell_thread *thread, uintptr_t here)
{
    struct dwell_real_stack *stack = &thread->real_stack;
    uintptr_t position =
        dwell_real_stack_is_own(stack, here) ? stack->top - 1 : here + 2 * sizeof(uint64_t);
    return position & ~(uintptr_t)DWELL_FRAME_FLAGS;
}

/* Null past the cap on contexts. Its function differs with the function around it, so that the
 * folding of a recursion cannot move it to another. */
static struct dwell_edge *edge_under(struct dwell_pass *pass, struct dwell_frame *host,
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

/* Its call moves along with it. */
DWELL_INLINE void push_frame(struct dwell_pass *pass, struct dwell_opening *opening,
                             const struct dwell_frame *host, struct dwell_edge *edge,
                             uintptr_t here)
{
    struct dwell_thread_record *record = pass->thread->record;
    uintptr_t position = dwell_frame_is_root(host) ? outermost_position(pass->thread, here)
                                                   : dwell_frame_position(host);
    struct dwell_frame *frame = dwell_stack_next_place(record);
    if (dwell_unlikely(!frame))
        return;
    bool is_timed = edge->entry.variant & DWELL_VARIANT_TIMED;
    if (opening->is_counted && opening->edge)
        opening->edge->calls--;
    edge->calls += opening->is_counted;
    edge->timed_calls += is_timed;
    opening->frame = frame;
    opening->edge = edge;
    frame->opening = opening->number;
    dwell_stack_push_at(frame, edge, position | (is_timed ? 0 : DWELL_FRAME_LEAVING),
                        &(uintptr_t){(uintptr_t)host->return_address});
    if (is_timed)
        dwell_frames_start_timing(record, frame, 0);
}

DWELL_HOOK_CODE void dwell_regions_lose_frame(struct dwell_thread *thread,
                                              const struct dwell_frame *frame)
{
    struct dwell_regions *regions = thread->regions;
    for (size_t i = regions->count; i--;) {
        if (regions->open[i].number == frame->opening) {
            regions->open[i].frame = NULL;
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
            opening->is_orphan ? edge_under(pass, host, opening->region) : NULL;
        if (edge)
            push_frame(pass, opening, host, edge, DWELL_CALLER_POSITION());
        opening->is_orphan = false;
    }
    regions->has_orphans = false;
}

/* Pops what is over at `spot`. A function whose frame is just there has jumped here. */
__attribute__((noinline)) static void catch_up(struct dwell_pass *pass, struct dwell_spot spot)
{
    dwell_fibers_follow(pass, spot);
    struct dwell_frame *live =
        dwell_ancestry_find_running(&pass->thread->real_stack, dwell_self.top, spot.position);
    while (dwell_frame_position(live) == spot.position)
        live = dwell_frame_below(live);
    dwell_frames_pop_above(pass, live, DWELL_EDGE_LATE_EXIT);
}

/* Null if the list is full. */
DWELL_INLINE struct dwell_opening *add_opening(struct dwell_thread *thread,
                                               struct dwell_region *region, bool is_counted)
{
    struct dwell_regions *regions = thread->regions;
    struct dwell_region_record *record = region->record;
    uint64_t now_ns = thread->record->stamp_ns;
    record->calls += is_counted;
    if (dwell_unlikely(!record->first_ns))
        record->first_ns = now_ns;
    if (dwell_likely(!record->depth)) {
        record->last_ns = now_ns;
        region->paused_ns = paused_ns(thread);
    }
    record->depth += record->depth < UINT32_MAX;
    if (dwell_unlikely(regions->count == DWELL_MOST_OPEN_REGIONS)) {
        regions->unlisted++;
        return NULL;
    }
    struct dwell_opening *opening = &regions->open[regions->count++];
    *opening = (struct dwell_opening){.region = region,
                                      .number = ++regions->openings,
                                      .start_ns = now_ns,
                                      .is_outermost = record->depth == 1,
                                      .is_counted = is_counted};
    return opening;
}

/* As with slots, the distance vouches for the frame on top. */
DWELL_HOOK_CODE void dwell_regions_begin(struct dwell_pass *pass, struct dwell_region *region,
                                         struct dwell_spot spot)
{
    struct dwell_frame *host = dwell_self.top;
    uint64_t distance =
        host->position - spot.position + dwell_pause_state.turn * DWELL_VARIANT_PAUSED;
    if (dwell_unlikely(host->edge != region->from || distance != region->distance ||
                       pass->thread->regions->has_orphans)) {
        catch_up(pass, spot);
        dwell_regions_align(pass);
        bool was_right = host == dwell_self.top && host->position;
        host = dwell_frame_at(dwell_self.top);
        region->edge = edge_under(pass, host, region);
        region->from = was_right ? host->edge : NULL;
        region->distance = distance;
    }
    struct dwell_opening *opening = add_opening(pass->thread, region, !dwell_is_paused());
    if (dwell_likely(opening && region->edge))
        push_frame(pass, opening, host, region->edge, spot.position);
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

DWELL_INLINE bool is_frame_of(const struct dwell_frame *frame, const struct dwell_opening *opening)
{
    return frame->position && dwell_frame_is_region(frame) && frame->opening == opening->number;
}

/* For any end but that of the innermost region, with its frame on top. */
__attribute__((noinline)) static void
end_otherwise(struct dwell_pass *pass, struct dwell_region *region, struct dwell_spot spot)
{
    struct dwell_regions *regions = pass->thread->regions;
    size_t index = regions->count;
    while (index && regions->open[index - 1].region != region)
        index--;
    if (!index)
        return;
    if (index < regions->count) {
        region->record->crossed_id = regions->open[regions->count - 1].region->record->id;
        region->record->crossed_ends++;
    }
    struct dwell_opening *opening = &regions->open[index - 1];
    if (opening->edge && (opening->edge->entry.variant & DWELL_VARIANT_TIMED))
        dwell_frames_keep_call(pass, opening->edge, opening->start_ns, 0);
    catch_up(pass, spot);
    for (struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
         opening->frame && !dwell_frame_is_root(frame); frame = dwell_frame_below(frame)) {
        if (is_frame_of(frame, opening)) {
            spend_frame(pass->thread->record, frame);
            break;
        }
    }
    for (regions->count--; opening < regions->open + regions->count; opening++)
        *opening = opening[1];
    dwell_regions_align(pass);
}

DWELL_HOOK_CODE void dwell_regions_end(struct dwell_pass *pass, struct dwell_region *region,
                                       struct dwell_spot spot)
{
    struct dwell_thread *thread = pass->thread;
    struct dwell_regions *regions = thread->regions;
    struct dwell_region_record *record = region->record;
    if (dwell_unlikely(!record->depth)) {
        record->stray_ends++;
        return;
    }
    if (dwell_likely(!--record->depth)) {
        uint64_t from_ns = record->last_ns + paused_ns(thread) - region->paused_ns;
        record->last_ns = thread->record->stamp_ns;
        record->total_ns += record->last_ns > from_ns ? record->last_ns - from_ns : 0;
    }
    struct dwell_frame *top = dwell_self.top;
    const struct dwell_opening *last = &regions->open[regions->count - !!regions->count];
    if (dwell_unlikely(regions->unlisted) && record->depth) {
        regions->unlisted--;
    } else if (dwell_likely(regions->count && last->region == region && is_frame_of(top, last) &&
                            (top->position & DWELL_FRAME_TIMED))) {
        regions->count--;
        thread->record->owner = top->outer_owner;
        dwell_stack_pop_to(top, top - 1);
        dwell_frames_keep_call(pass, last->edge, last->start_ns, 0);
    } else {
        size_t count = regions->count;
        end_otherwise(pass, region, spot);
        regions->unlisted -= regions->unlisted && count == regions->count;
    }
}

void dwell_regions_reset(struct dwell_thread *thread, struct dwell_region *region)
{
    struct dwell_region_record *record = region->record;
    record->calls = record->total_ns = 0;
    record->first_ns = record->depth ? thread->record->stamp_ns : 0;
    record->last_ns = record->first_ns;
    region->paused_ns = paused_ns(thread);
    if (thread->counters)
        dwell_counters_forget_region(thread, record->id);
}

void dwell_regions_inherit(struct dwell_pass *pass, const struct dwell_regions *parents)
{
    for (size_t i = 0; i < parents->count; i++) {
        struct dwell_name name = {parents->open[i].region->record->name, DWELL_UP_TO_NUL};
        struct dwell_region *region = dwell_records_search(pass, name, 0);
        struct dwell_opening *opening = region ? add_opening(pass->thread, region, false) : NULL;
        if (opening)
            opening->is_orphan = pass->thread->regions->has_orphans = true;
    }
    dwell_step_keep_regions(pass);
}
