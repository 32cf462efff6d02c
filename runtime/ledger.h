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

struct dwell_thread;

struct dwell_ledger {
    struct dwell_clock clock; /* set at the last check */
    uint64_t cpu_ns;          /* the CPU clock at the last check */
    uint64_t long_interval_ns;
    uint64_t adjusted_ns; /* when long_interval_ns last changed */
    uint64_t switches;    /* voluntary ones, at the last wait */
    /* Where on the real stack the hook is that has the ledger open; or zero. A signal handler that
     * interrupts it counts its calls, but charges nothing. */
    uintptr_t holder;
    bool paused; /* time is going to overhead */
};

void dwell_ledger_init(struct dwell_thread *thread);

/* Charges the time since the last charge, during which `frame` was on top. Returns how much of it
 * the thread chose to wait. */
uint64_t dwell_ledger_charge(struct dwell_thread *thread, struct dwell_frame *frame);

/* The same, and always reads the CPU clock. `address` is where a sample fell, or zero. */
uint64_t dwell_ledger_check(struct dwell_thread *thread, struct dwell_frame *frame,
                            uintptr_t address);

/* Ends a pause: all time since the last charge was the runtime's own. */
void dwell_ledger_resume(struct dwell_thread *thread);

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
    ledger->paused = false;
    ledger->holder = 0;
}

#endif
