/* SPDX-License-Identifier: MIT */
#include "pause.h"

#include "calls.h"
#include "dwell.h"
#include "lock.h"
#include "output.h"

struct dwell_pause_state dwell_pause_state;

uint64_t dwell_pause_total_ns(uint64_t now_ns)
{
    const struct dwell_pause_state *state = &dwell_pause_state;
    return state->earlier_ns +
           (dwell_is_paused() && now_ns > state->since_ns ? now_ns - state->since_ns : 0);
}

/* Other threads take the pause out of their time when they next charge it. */
static void set_paused(bool paused)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (thread)
        dwell_calls_settle(thread);
    uint64_t signals = dwell_lock();
    if (paused != dwell_is_paused()) {
        uint64_t now_ns = dwell_clock_read(CLOCK_MONOTONIC);
        uint64_t total_ns = dwell_pause_total_ns(now_ns);
        dwell_pause_state.since_ns = now_ns;
        dwell_pause_state.earlier_ns = total_ns;
        __atomic_fetch_add(&dwell_pause_state.turn, 1, __ATOMIC_SEQ_CST);
        if (dwell_process.state == DWELL_RECORDING) {
            dwell_slots_forget_all();
            dwell_output_note(DWELL_HEADER_PAUSED);
            __atomic_fetch_xor(&dwell_header->flags, DWELL_HEADER_IN_PAUSE, __ATOMIC_RELAXED);
        }
    }
    dwell_unlock(signals);
    if (thread)
        dwell_calls_settle(thread);
}

DWELL_EXPORT void dwell_pause(void)
{
    set_paused(true);
}

DWELL_EXPORT void dwell_resume(void)
{
    set_paused(false);
}
