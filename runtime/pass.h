/* SPDX-License-Identifier: MIT
 * One run of a hook or of a wrapper. Most need no clock, so the ledger is opened on demand. */
#ifndef DWELL_PASS_H
#define DWELL_PASS_H

#include "counters/counters.h"
#include "parallel/worker.h"
#include "timing.h"

struct dwell_pass {
    struct dwell_thread *thread;
    enum { DWELL_UNSETTLED, DWELL_HOLDING, DWELL_NESTED } ledger;
    uintptr_t outer_hook; /* see nesting.h */
};

/* Charges the time since the last charge; any waiting goes to `frame`. An interval of
 * `long_interval_ns` or more is checked for waiting. */
DWELL_INLINE void dwell_pass_settle_on(struct dwell_pass *pass, struct dwell_frame *frame,
                                       uint64_t long_interval_ns)
{
    struct dwell_thread *thread = pass->thread;
    bool is_open = dwell_ledger_open(&thread->ledger, (uintptr_t)__builtin_dwarf_cfa());
    pass->ledger = is_open ? DWELL_HOLDING : DWELL_NESTED;
    if (!is_open)
        return;
    uint64_t *pool = &thread->record->owner->pool_ns, before = *pool;
    if (dwell_likely(dwell_ledger_charge_unchecked(&thread->ledger, thread->record, pool,
                                                   long_interval_ns))) {
        if (dwell_unlikely(thread->worker))
            dwell_worker_charge(thread, *pool - before);
        if (dwell_unlikely(thread->counters))
            dwell_counters_charge(thread);
        return;
    }
    dwell_sampler_watch(thread);
    uint64_t unwatched_wait = dwell_ledger_check(thread, frame, 0);
    if (unwatched_wait)
        dwell_timing_note_wait(frame->edge, unwatched_wait);
}

DWELL_INLINE void dwell_pass_settle(struct dwell_pass *pass)
{
    if (pass->ledger != DWELL_UNSETTLED)
        return;
    dwell_pass_settle_on(pass, dwell_frame_at(dwell_self.top),
                         pass->thread->ledger.long_interval_ns);
    /* A watched call that is still open here was left by a jump, or interrupted by a handler. */
    pass->thread->record->awaited = DWELL_WAIT_NONE;
}

DWELL_INLINE void dwell_pass_end(const struct dwell_pass *pass)
{
    if (pass->ledger != DWELL_HOLDING)
        return;
    if (dwell_unlikely(pass->thread->counters))
        dwell_counters_skip(pass->thread);
    dwell_ledger_close(&pass->thread->ledger);
}

/* The time between these two is dwell's own. */
DWELL_INLINE void dwell_pass_begin_overhead(struct dwell_pass *pass)
{
    dwell_pass_settle(pass);
    if (pass->ledger == DWELL_HOLDING)
        pass->thread->ledger.in_overhead = true;
}

DWELL_INLINE void dwell_pass_end_overhead(const struct dwell_pass *pass)
{
    if (pass->ledger == DWELL_HOLDING)
        dwell_ledger_end_overhead(pass->thread);
}

#endif
