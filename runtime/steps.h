/* SPDX-License-Identifier: MIT
 * The steps that the slow paths of entries and of exits share. */
#ifndef DWELL_STEPS_H
#define DWELL_STEPS_H

#include "frames.h"
#include "nesting.h"

/* Functions that are not inlined get a copy, which keeps the original in registers. */
#define DWELL_WITH_COPY_OF(pass, call)    \
    __extension__({                       \
        struct dwell_pass copy = *(pass); \
        bool result = (call);             \
        *(pass) = copy;                   \
        result;                           \
    })

/* A tick since the last hook may mean that the thread has waited. */
DWELL_INLINE bool dwell_step_take_tick(void)
{
    const volatile uint64_t *tick_word = dwell_process.tick_word;
    if (!tick_word && !DWELL_ARCH_COUNTER_IS_CHEAP)
        return true;
    uint64_t tick = tick_word ? *tick_word : dwell_clock_counted_tick();
    if (dwell_likely(tick == dwell_self.tick))
        return false;
    dwell_self.tick = tick;
    return true;
}

DWELL_INLINE struct dwell_pass dwell_step_open(struct dwell_thread *thread, uintptr_t position)
{
    return (struct dwell_pass){.thread = thread,
                               .outer_hook = dwell_nesting_begin(thread, position)};
}

DWELL_INLINE void dwell_step_begin_unsettled(struct dwell_pass *pass)
{
    if (dwell_unlikely(pass->thread->fibers.turn & DWELL_TURN_STOLEN))
        DWELL_WITH_COPY_OF(pass, (dwell_fibers_give_up(&copy), true));
    /* Fast paths fail as long as a boundary is on top. */
    const struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely(top->position == DWELL_FRAME_BOUNDARY))
        dwell_self.top = top->link;
}

DWELL_INLINE void dwell_step_begin(struct dwell_pass *pass)
{
    dwell_step_begin_unsettled(pass);
    if (dwell_step_take_tick())
        dwell_pass_settle(pass);
}

DWELL_INLINE void dwell_step_end(const struct dwell_pass *pass)
{
    dwell_pass_end(pass);
    dwell_nesting_end(pass->outer_hook);
}

DWELL_INLINE bool dwell_step_follow(struct dwell_pass *pass, uintptr_t position, uintptr_t code)
{
    return DWELL_WITH_COPY_OF(pass,
                              dwell_fibers_follow(&copy, (struct dwell_spot){position, code}));
}

/* Regions outlast the function that began them. */
DWELL_INLINE void dwell_step_keep_regions(struct dwell_pass *pass)
{
    if (dwell_unlikely(pass->thread->regions) && pass->thread->regions->has_orphans)
        DWELL_WITH_COPY_OF(pass, (dwell_regions_align(&copy), true));
}

/* Nothing on the real stack shows that an inlined call is over, so the calls that its host has made
 * since then were put under it. */
DWELL_INLINE void dwell_step_check_inlined_above(const struct dwell_frame *frame)
{
    if (dwell_unlikely(frame != dwell_self.top) && dwell_frame_position(frame + 1) &&
        (frame[1].edge->flags & DWELL_EDGE_SHARES_FRAME) && !dwell_frame_is_region(frame + 1))
        dwell_output_note_loss(DWELL_LOSS_INLINED_EXITS);
}

#endif
