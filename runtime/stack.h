/* SPDX-License-Identifier: MIT
 *
 * The shadow stack: a chain of chunks of frames, each with a boundary place at both ends.
 *
 * A signal handler can run between any two instructions of a push or a pop. Both therefore pass
 * through a state where the top place has no position: a hole. Handlers step over holes, and stack
 * their own frames above them. */
#ifndef DWELL_STACK_H
#define DWELL_STACK_H

#include "thread.h"

/* The position of the frame that stands for all that is outside any instrumented function. */
#define DWELL_ROOT_POSITION (UINT64_MAX & ~(uint64_t)DWELL_FRAME_FLAGS)

/* The top of a thread that is not being recorded. No fast path accepts it. */
extern struct dwell_frame dwell_no_frame;

/* Needs the lock. */
bool dwell_stack_create(struct dwell_thread_record *record, struct dwell_edge *root);

/* The root of a further stack for the thread; null without memory. */
struct dwell_frame *dwell_stack_create_aside(struct dwell_thread_record *record);

/* The place that follows the boundary `end`, in a chunk made on demand; null without memory. */
struct dwell_frame *dwell_stack_cross(struct dwell_thread_record *record, struct dwell_frame *end);

/* These two may be used on another thread's stack, and then tell how it was a moment ago. The first
 * stops below a hole. Both give the root if the stack is empty. */
struct dwell_frame *dwell_stack_find_top(const struct dwell_thread_record *record);
struct dwell_frame *dwell_stack_outermost(const struct dwell_thread_record *record);

/* Makes every place forget its slots. */
void dwell_stack_drop_slots(const struct dwell_thread_record *record);

/* Zero for a hole or a boundary. */
DWELL_INLINE uintptr_t dwell_frame_position(const struct dwell_frame *frame)
{
    return (uintptr_t)frame->position & ~(uintptr_t)DWELL_FRAME_FLAGS;
}

DWELL_INLINE bool dwell_frame_is_root(const struct dwell_frame *frame)
{
    return frame->position == DWELL_ROOT_POSITION;
}

/* Whether a -finstrument-functions exit at `position` is the frame's own, and not that of an outer
 * call of the function or of another fiber's. A hook that is jumped to runs after the real frame is
 * gone. */
DWELL_INLINE bool dwell_frame_exits_at(const struct dwell_frame *frame, uintptr_t position,
                                       bool is_gone)
{
    enum { MOST_PUSHED = 1024, MOST_GONE = 6144 };
    if (!is_gone)
        return dwell_frame_position(frame) - position < MOST_PUSHED;
    return position - (uintptr_t)frame->position < MOST_GONE && frame[-1].position >= position;
}

DWELL_INLINE struct dwell_frame *dwell_place_below(struct dwell_frame *place)
{
    return dwell_unlikely(place->position == DWELL_FRAME_BOUNDARY) ? place->link : place - 1;
}

/* The nearest frame at or below `place`. */
DWELL_INLINE struct dwell_frame *dwell_frame_at(struct dwell_frame *place)
{
    while (dwell_unlikely(!dwell_frame_position(place)))
        place = dwell_place_below(place);
    return place;
}

/* The frame's caller. The root has none. */
DWELL_INLINE struct dwell_frame *dwell_frame_below(struct dwell_frame *frame)
{
    return dwell_frame_at(frame - 1);
}

/* The frame of the real function that `frame` is, or is inlined in. */
DWELL_INLINE struct dwell_frame *dwell_frame_host(struct dwell_frame *frame)
{
    while (!dwell_frame_is_root(frame) && (frame->edge->flags & DWELL_EDGE_SHARES_FRAME))
        frame = dwell_frame_below(frame);
    return frame;
}

DWELL_INLINE bool dwell_frame_is_region(const struct dwell_frame *frame)
{
    return frame->edge->hook == DWELL_HOOK_REGION;
}

/* Whether it is that of a region which a function above it has ended. */
DWELL_INLINE bool dwell_frame_is_spent(const struct dwell_frame *frame)
{
    return dwell_unlikely(dwell_frame_is_region(frame)) && !frame->opening;
}

/* The nearest frame at or below `frame` that is no region's. */
DWELL_INLINE struct dwell_frame *dwell_frame_below_regions(struct dwell_frame *frame)
{
    while (dwell_unlikely(dwell_frame_is_region(frame)))
        frame = dwell_frame_below(frame);
    return frame;
}

/* Whether the frame pointer of a call's caller leads to this frame, and not to one without hooks
 * that has taken its place. */
DWELL_INLINE bool dwell_frame_is_named(const struct dwell_frame *frame, uintptr_t caller_position)
{
    return dwell_frame_position(frame) == caller_position && !dwell_frame_is_root(frame) &&
           dwell_arch_plain_address(*(const uintptr_t *)caller_position) == frame->return_address;
}

/* For a call with neither an exit hook nor a frame pointer: whether it returns into what looks like
 * the function of a frame further down, which alloca may have let this one outlast. */
DWELL_INLINE bool dwell_frame_is_doubtful(struct dwell_frame *frame, uintptr_t return_address)
{
    enum { FRAMES_CHECKED = 8, LONGEST_FUNCTION = 16384 };
    uint64_t own = return_address - frame->edge->site;
    for (int i = 0; i < FRAMES_CHECKED && !dwell_frame_is_root(frame); i++) {
        frame = dwell_frame_below(frame);
        if (return_address - frame->edge->site < (own < LONGEST_FUNCTION ? own : LONGEST_FUNCTION))
            return true;
    }
    return false;
}

/* The place that the next push takes; null without memory. */
DWELL_INLINE struct dwell_frame *dwell_stack_next_place(struct dwell_thread_record *record)
{
    struct dwell_frame *place = dwell_self.top + 1;
    if (dwell_unlikely(place->position == DWELL_FRAME_BOUNDARY) &&
        !(place = dwell_stack_cross(record, place)))
        return NULL;
    place->position = 0;
    return place;
}

DWELL_INLINE void dwell_stack_push_at(struct dwell_frame *place, struct dwell_edge *edge,
                                      uintptr_t position, const uintptr_t *return_address)
{
    dwell_self.top = place;
    dwell_barrier();
    place->edge = edge;
    place->slots = edge->slots;
    place->return_address = *return_address;
    dwell_barrier();
    place->position = position;
}

DWELL_INLINE void dwell_stack_pop_to(struct dwell_frame *top, struct dwell_frame *below)
{
    top->position = 0;
    dwell_barrier();
    dwell_self.top = below;
}

/* The frame stays, so that what it jumps to is found under it. */
DWELL_INLINE void dwell_frame_mark_leaving(struct dwell_frame *frame, uintptr_t target)
{
    frame->tail_target = target;
    dwell_barrier();
    frame->position |= DWELL_FRAME_LEAVING;
}

#endif
