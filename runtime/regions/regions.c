/* SPDX-License-Identifier: MIT */
#include "regions/regions.h"

#include "parallel/visit.h"
#include "regions/placement.h"
#include "regions/records.h"

DWELL_INLINE uint64_t paused_ns(const struct dwell_thread *thread)
{
    return dwell_unlikely(dwell_pause_state.turn) ? dwell_pause_total_ns(thread->record->stamp_ns)
                                                  : 0;
}

/* For a region that has been open since its last_ns. */
DWELL_INLINE void add_time(const struct dwell_thread *thread, struct dwell_region *region)
{
    struct dwell_region_record *record = region->record;
    uint64_t from_ns = record->last_ns - region->paused_ns;
    from_ns += region->paused_ns = paused_ns(thread);
    record->last_ns = thread->record->stamp_ns;
    record->total_ns += record->last_ns > from_ns ? record->last_ns - from_ns : 0;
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
    opening->region = region;
    opening->number = ++regions->openings;
    opening->start_ns = now_ns;
    opening->edge = NULL;
    opening->has_frame = opening->is_orphan = false;
    opening->is_outermost = record->depth == 1;
    opening->is_counted = is_counted;
    return opening;
}

/* As with slots, the distance vouches for the frame on top. */
DWELL_INLINE void begin(struct dwell_pass *pass, struct dwell_region *region,
                        struct dwell_spot spot)
{
    struct dwell_frame *host = dwell_self.top;
    uint64_t distance =
        host->position - spot.position + dwell_pause_state.turn * DWELL_VARIANT_PAUSED;
    if (dwell_unlikely(host->edge != region->from || distance != region->distance ||
                       pass->thread->regions->has_orphans)) {
        dwell_placement_catch_up(pass, spot);
        dwell_regions_align(pass);
        bool was_right = host == dwell_self.top && host->position;
        host = dwell_frame_at(dwell_self.top);
        region->edge = dwell_placement_edge(pass, host, region);
        region->from = was_right ? host->edge : NULL;
        region->distance = distance;
    }
    struct dwell_opening *opening = add_opening(pass->thread, region, !dwell_is_paused());
    if (dwell_likely(opening && region->edge))
        dwell_placement_push(pass, opening, host, region->edge, spot.position);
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
    dwell_placement_catch_up(pass, spot);
    dwell_placement_spend(pass->thread->record, opening);
    for (regions->count--; opening < regions->open + regions->count; opening++)
        *opening = opening[1];
    dwell_regions_align(pass);
}

DWELL_INLINE void end(struct dwell_pass *pass, struct dwell_region *region, struct dwell_spot spot)
{
    struct dwell_thread *thread = pass->thread;
    struct dwell_regions *regions = thread->regions;
    struct dwell_region_record *record = region->record;
    if (dwell_unlikely(!record->depth)) {
        record->stray_ends++;
        return;
    }
    if (dwell_likely(!--record->depth))
        add_time(thread, region);
    struct dwell_frame *top = dwell_self.top;
    const struct dwell_opening *last = &regions->open[regions->count - !!regions->count];
    if (dwell_unlikely(regions->unlisted) && record->depth) {
        regions->unlisted--;
    } else if (dwell_likely(regions->count && last->region == region &&
                            dwell_placement_is_of(top, last) &&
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

static void reset(struct dwell_pass *pass, struct dwell_region *region, struct dwell_spot spot)
{
    (void)spot;
    struct dwell_thread *thread = pass->thread;
    struct dwell_region_record *record = region->record;
    record->calls = record->total_ns = 0;
    record->first_ns = record->depth ? thread->record->stamp_ns : 0;
    record->last_ns = record->first_ns;
    region->paused_ns = paused_ns(thread);
    if (thread->counters)
        dwell_counters_forget_region(thread, record->id);
}

/* Charges the time so far, and calls `act`, unless it is null, with the ledger held. Returns the
 * region; null if it cannot be had now. */
DWELL_INLINE struct dwell_region *visit(struct dwell_name name, struct dwell_spot spot,
                                        void (*act)(struct dwell_pass *, struct dwell_region *,
                                                    struct dwell_spot))
{
    struct dwell_thread *thread = dwell_visit_thread(true);
    if (dwell_unlikely(!thread))
        return NULL;
    struct dwell_region *region = NULL;
    struct dwell_pass pass = dwell_step_open(thread, spot.position);
    dwell_step_begin_unsettled(&pass);
    dwell_pass_settle(&pass);
    if (dwell_likely(pass.ledger == DWELL_HOLDING && !pass.outer_hook)) {
        if (dwell_unlikely(!(region = dwell_records_recall(thread->regions, name))))
            region = dwell_records_search(&pass, name, spot.code);
        if (dwell_likely(region) && act)
            act(&pass, region, spot);
    } else {
        dwell_output_note_loss(DWELL_LOSS_REGIONS);
    }
    dwell_step_end(&pass);
    return region;
}

DWELL_HOOK_CODE void dwell_regions_begin(struct dwell_name name, struct dwell_spot spot)
{
    visit(name, spot, begin);
}

DWELL_HOOK_CODE void dwell_regions_end(struct dwell_name name, struct dwell_spot spot)
{
    visit(name, spot, end);
}

void dwell_regions_reset(struct dwell_name name, struct dwell_spot spot)
{
    visit(name, spot, reset);
}

/* A known name needs no clock. */
DWELL_HOOK_CODE struct dwell_region_record *dwell_regions_record(struct dwell_name name,
                                                                 struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_thread_existing();
    struct dwell_region *region = thread ? dwell_records_recall(thread->regions, name) : NULL;
    if (dwell_unlikely(!region))
        region = visit(name, spot, NULL);
    return region ? region->record : NULL;
}

void dwell_regions_settle(const struct dwell_thread *thread)
{
    for (size_t i = 0; thread->regions && i < thread->regions->count; i++)
        add_time(thread, thread->regions->open[i].region);
}

void dwell_regions_inherit(struct dwell_pass *pass, const struct dwell_regions *parents)
{
    for (size_t i = 0; i < parents->count; i++) {
        struct dwell_region *region = dwell_records_inherit(pass->thread, parents->open[i].region);
        struct dwell_opening *opening = region ? add_opening(pass->thread, region, false) : NULL;
        if (opening)
            opening->is_orphan = pass->thread->regions->has_orphans = true;
    }
    dwell_step_keep_regions(pass);
}
