/* SPDX-License-Identifier: MIT
 * Wall time from the cycle counter, and the kernel's clocks. Safe in a signal handler. */
#ifndef DWELL_CLOCK_H
#define DWELL_CLOCK_H

#include <time.h>

#include "arch.h"

/* Ties the counter to CLOCK_MONOTONIC. Setting it again often keeps the two from drifting. */
struct dwell_clock {
    uint64_t counter;
    uint64_t ns;
};

/* Nanoseconds for each step of the counter, in 32.32 fixed point; zero if it is unfit for use. */
extern uint64_t dwell_clock_scale __attribute__((visibility("hidden")));

/* The steps for which a setting of the clock holds, and log2 of those in about a millisecond. */
extern uint64_t dwell_clock_span __attribute__((visibility("hidden")));
extern unsigned dwell_clock_tick_shift __attribute__((visibility("hidden")));

/* The counter's rate is measured between these two calls. The first one calls libc. */
void dwell_clock_begin_calibration(void);
void dwell_clock_end_calibration(struct dwell_header *header);

uint64_t dwell_clock_read(clockid_t id);
void dwell_clock_set(struct dwell_clock *clock);

/* A word that changes at every tick of the kernel; null if none is found. Needs the lock. */
const volatile uint64_t *dwell_clock_find_tick_word(void);

/* Stands in for that word. */
DWELL_INLINE uint64_t dwell_clock_counted_tick(void)
{
    return dwell_arch_counter() >> dwell_clock_tick_shift;
}

DWELL_INLINE uint64_t dwell_clock_now(const struct dwell_clock *clock)
{
    /* A count that has run backwards, on another processor, is out of range as well. */
    uint64_t steps = dwell_arch_counter() - clock->counter;
    if (dwell_likely(steps < dwell_clock_span))
        return clock->ns + (steps * dwell_clock_scale >> 32);
    return dwell_clock_read(CLOCK_MONOTONIC);
}

#endif
