/* SPDX-License-Identifier: MIT */
#include "snapshot.h"

#include "calls.h"
#include "frames.h"
#include "memory.h"

static bool make_room(struct dwell_snapshot *snapshot, size_t count, struct dwell_edge *root)
{
    if (count <= snapshot->capacity)
        return true;
    count += snapshot->capacity;
    struct dwell_frame *places = dwell_memory_take(count * sizeof *places);
    if (!places)
        return false;
    for (size_t i = 0; i < count; i++)
        places[i].edge = root;
    places->position = DWELL_ROOT_POSITION;
    snapshot->places = places;
    snapshot->capacity = count;
    return true;
}

/* Holes are copied too. A hook that a signal has interrupted finds its place as it left it. */
bool dwell_snapshot_take(struct dwell_snapshot *snapshot, const struct dwell_thread *thread,
                         struct dwell_frame *top)
{
    size_t count = 0;
    for (struct dwell_frame *place = top; !dwell_frame_is_root(place);
         place = dwell_place_below(place))
        count += place->position != DWELL_FRAME_BOUNDARY;
    if (!make_room(snapshot, count + 1, thread->record->root))
        return false;
    struct dwell_frame *copy = snapshot->places + count;
    for (struct dwell_frame *place = top; copy > snapshot->places; place = dwell_place_below(place))
        if (place->position != DWELL_FRAME_BOUNDARY)
            *copy-- = *place;
    snapshot->thread = thread;
    snapshot->taken_ns = thread->record->stamp_ns;
    __atomic_store_n(&snapshot->top, snapshot->places + count, __ATOMIC_RELEASE);
    return true;
}

/* The timeline has a piece of a call for each time that it runs. */
static void keep_piece(const struct dwell_pass *pass, const struct dwell_frame *frame)
{
    struct dwell_thread *thread = pass->thread;
    uint64_t end_ns = thread->record->stamp_ns;
    if (pass->ledger != DWELL_HOLDING || dwell_frame_is_region(frame))
        return;
    if (frame->edge->flags & DWELL_EDGE_TRACED)
        dwell_trace_add(&thread->trace, thread->record, frame->edge, frame->started_ns, end_ns);
    else
        dwell_timeline_add(thread, (struct dwell_event){.edge = frame->edge,
                                                        .start_ns = frame->started_ns,
                                                        .end_ns = end_ns});
}

void dwell_snapshot_suspend(struct dwell_pass *pass)
{
    for (struct dwell_frame *top; !dwell_frame_is_root(top = dwell_self.top);) {
        if (top->position & DWELL_FRAME_TIMED)
            keep_piece(pass, top);
        if (top->position != DWELL_FRAME_BOUNDARY)
            top->position = 0;
        dwell_frames_pop(pass, 0);
    }
    pass->thread->record->owner = pass->thread->record->root;
}

void dwell_snapshot_resume(const struct dwell_snapshot *snapshot, struct dwell_pass *pass)
{
    struct dwell_thread_record *record = pass->thread->record;
    for (const struct dwell_frame *copy = snapshot->places + 1; copy <= snapshot->top; copy++) {
        if (snapshot->thread != pass->thread) {
            if (dwell_frame_position(copy) && !dwell_frame_is_region(copy))
                dwell_calls_inherit(pass, copy);
            continue;
        }
        struct dwell_frame *frame = dwell_frames_place(
            record, copy->edge, (uintptr_t)copy->position & ~(uintptr_t)DWELL_FRAME_TIMED,
            (uintptr_t)copy->return_address);
        if (!frame)
            return;
        frame->tail_target = copy->tail_target;
        uint64_t piece_ns =
            snapshot->taken_ns > copy->started_ns ? snapshot->taken_ns - copy->started_ns : 0;
        if (copy->position & DWELL_FRAME_TIMED)
            dwell_frames_start_timing(record, frame, copy->earlier_ns + piece_ns);
    }
}
