/* SPDX-License-Identifier: MIT */
#include "calibrate.h"

#include "timing.h"

enum { ROUNDS = 5, CALLS = 32, PS_PER_NS = 1000 };

void __cyg_profile_func_enter(void *function, void *call_site);
void __cyg_profile_func_exit(void *function, void *call_site);

/* Returns the edge of the call. */
__attribute__((noinline)) static struct dwell_edge *make_call(void)
{
    __cyg_profile_func_enter((void *)make_call, __builtin_return_address(0));
    struct dwell_edge *edge = dwell_self.top->edge;
    __cyg_profile_func_exit((void *)make_call, __builtin_return_address(0));
    return edge;
}

/* Returns picoseconds for each call. All calls come from here, so that they share one edge. */
__attribute__((noinline)) static uint32_t time_calls(const struct dwell_thread *thread,
                                                     struct dwell_edge **edge)
{
    uint64_t start = dwell_clock_now(&thread->ledger.clock);
    for (int i = 0; i < CALLS; i++)
        *edge = make_call();
    return dwell_timing_saturate((dwell_clock_now(&thread->ledger.clock) - start) * PS_PER_NS /
                                 CALLS);
}

static void keep_least(uint32_t *least, uint64_t value)
{
    if (!*least || value < *least)
        *least = (uint32_t)value;
}

struct dwell_hook_costs dwell_calibrate(void)
{
    struct dwell_hook_costs costs = {0};
    const struct dwell_thread *thread = dwell_thread_attach(0, DWELL_THREAD_CALIBRATION);
    if (!thread || dwell_is_paused()) {
        dwell_thread_detach();
        return costs;
    }
    struct dwell_edge *edge = NULL;
    uint32_t timed_ps = 0;
    time_calls(thread, &edge);
    for (int round = 0; round < ROUNDS; round++) {
        dwell_timing_note_wait(edge, (uint64_t)CALLS * DWELL_WAIT_NS_PER_TIMED_CALL);
        uint64_t pool_before = edge->pool_ns;
        keep_least(&timed_ps, time_calls(thread, &edge));
        keep_least(&costs.timed_inside_ps, (edge->pool_ns - pool_before) * PS_PER_NS / CALLS);
        edge->entry.variant &= ~(uint64_t)DWELL_VARIANT_TIMED;
        keep_least(&costs.counted_ps, time_calls(thread, &edge));
    }
    costs.timed_outside_ps =
        timed_ps > costs.timed_inside_ps ? timed_ps - costs.timed_inside_ps : 0;
    dwell_thread_detach();
    return costs;
}
