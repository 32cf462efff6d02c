/* SPDX-License-Identifier: MIT
 *
 * Charges a thread's time as it passes: CPU time to the pool of the innermost timed call, waiting
 * to the frame on top, and the runtime's slow work to overhead.
 *
 * The cycle counter cannot tell waiting from running. The thread's CPU clock can, but costs a
 * system call, so it is consulted after long intervals and every few milliseconds. */
#ifndef DWELL_LEDGER_H
#define DWELL_LEDGER_H

#include "clock.h"
#include "pause.h"

enum { DWELL_CHECK_PERIOD_NS = 5000000 };

struct dwell_thread;

struct dwell_ledger {
    struct dwell_clock clock; /* set at the last check */
    uint64_t cpu_ns;          /* the CPU clock at the last check */
    uint64_t long_interval_ns;
    uint64_t adjusted_ns; /* when long_interval_ns last changed */
    uint64_t switches;    /* voluntary ones, at the last wait */
    uint64_t major_faults;
    uint64_t paused_ns; /* the length of all pauses, at the last check */
    uint32_t pause_turn;
    /* Where on the real stack the hook is that has the ledger open; or zero. A signal handler that
     * interrupts it counts its calls, but charges nothing. */
    uintptr_t holder;
    bool in_overhead; /* time is going to overhead */
};

void dwell_ledger_init(struct dwell_thread *thread);

/* Charges the time since the last charge, during which `frame` was on top, by the CPU clock.
 * `address` is where a sample fell, or zero. Returns how long the thread chose to wait outside any
 * watched call. */
uint64_t dwell_ledger_check(struct dwell_thread *thread, struct dwell_frame *frame,
                            uintptr_t address);

/* All time since the last charge was the runtime's own. */
void dwell_ledger_end_overhead(struct dwell_thread *thread);

/* Adds the time since the last charge to `account`, unless a check is due. */
DWELL_INLINE bool dwell_ledger_charge_unchecked(const struct dwell_ledger *ledger,
                                                struct dwell_thread_record *record,
                                                uint64_t *account, uint64_t long_interval_ns)
{
    uint64_t now = dwell_clock_now(&ledger->clock);
    uint64_t interval = now > record->stamp_ns ? now - record->stamp_ns : 0;
    if (interval >= long_interval_ns || now - ledger->clock.ns >= DWELL_CHECK_PERIOD_NS ||
        ledger->pause_turn != dwell_pause_state.turn)
        return false;
    record->stamp_ns += interval;
    if (dwell_likely(!dwell_is_paused()))
        *account += interval;
    return true;
}

/* False in a signal handler that has interrupted the holder. A holder that is not above `position`
 * was left by longjmp. */
DWELL_INLINE bool dwell_ledger_open(struct dwell_ledger *ledger, uintptr_t position)
{
    if (dwell_unlikely(ledger->holder > position))
        return false;
    ledger->holder = position;
    dwell_barrier();
    return true;
}

DWELL_INLINE void dwell_ledger_close(struct dwell_ledger *ledger)
{
    dwell_barrier();
    ledger->in_overhead = false;
    ledger->holder = 0;
}

#endif
