/* SPDX-License-Identifier: MIT
 * What the ends of a library call and of a region share: a pass with the ledger held. */
#ifndef DWELL_VISIT_H
#define DWELL_VISIT_H

#include "calls.h"
#include "steps.h"

/* Starts the thread's recording if need be. A preloaded runtime cannot know whether a hook ever
 * will. */
DWELL_INLINE struct dwell_thread *dwell_visit_thread(bool may_start)
{
    struct dwell_thread *thread = dwell_thread_existing();
    return thread || (!may_start && dwell_process.state != DWELL_RECORDING) ? thread
                                                                            : dwell_thread_start();
}

DWELL_INLINE struct dwell_spot dwell_visit_spot(uintptr_t end, uintptr_t return_address)
{
    return (struct dwell_spot){(end & ~(uintptr_t)DWELL_FRAME_FLAGS) - sizeof(uintptr_t),
                               return_address};
}

/* Charges the time so far, to `frame`. False if the thread cannot be a worker now; the pass must be
 * ended in either case. */
DWELL_INLINE bool dwell_visit_begin(struct dwell_pass *pass, struct dwell_thread *thread,
                                    struct dwell_frame *frame, uint64_t long_interval_ns)
{
    *pass = dwell_step_open(thread, DWELL_CALLER_POSITION());
    dwell_step_begin_unsettled(pass);
    dwell_pass_settle_on(pass, frame, long_interval_ns);
    return pass->ledger == DWELL_HOLDING && (thread->worker || dwell_worker_start(thread));
}

/* A frame for the function that has `local` among its variables. */
DWELL_INLINE struct dwell_call dwell_visit_call(enum dwell_hook_kind hook, uintptr_t function,
                                                const void *local, uintptr_t return_address)
{
    return (struct dwell_call){.hook = hook,
                               .function = function,
                               .site = function,
                               .position = (uintptr_t)local & ~(uintptr_t)DWELL_FRAME_FLAGS,
                               .return_address = return_address};
}

/* Closes `frame`, which may be null, unless a jump or a switch of stacks has done so. */
DWELL_INLINE void dwell_visit_close(struct dwell_pass *pass, const struct dwell_frame *frame,
                                    const void *local)
{
    if (!frame || dwell_frame_position(frame) != ((uintptr_t)local & ~(uintptr_t)DWELL_FRAME_FLAGS))
        return;
    dwell_frames_clear_above(pass, frame);
    dwell_frames_pop(pass, 0);
}

#endif
