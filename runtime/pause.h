/* SPDX-License-Identifier: MIT
 *
 * dwell_pause and dwell_resume. Hooks go on following the stack during a pause, at their usual
 * speed, but along edges that count for nothing. */
#ifndef DWELL_PAUSE_H
#define DWELL_PAUSE_H

#include <stdbool.h>
#include <stdint.h>

#include "compiler.h"

struct dwell_pause_state {
    volatile uint32_t turn; /* odd during a pause */
    uint64_t since_ns;
    uint64_t earlier_ns; /* the length of the pauses that are over */
};

extern struct dwell_pause_state dwell_pause_state __attribute__((visibility("hidden")));

/* The length of all pauses up to `now_ns`. */
uint64_t dwell_pause_total_ns(uint64_t now_ns);

DWELL_INLINE bool dwell_is_paused(void)
{
    return dwell_pause_state.turn & 1;
}

#endif
