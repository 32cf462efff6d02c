/* SPDX-License-Identifier: MIT
 * GCC's calls of libgomp. */
#include "openmp.h"

WRAP_BARRIER(GOMP_barrier)
WRAP_BARRIER(GOMP_loop_end)
WRAP_BARRIER(GOMP_sections_end)
WRAP_WAIT(GOMP_barrier_cancel)
WRAP_WAIT(GOMP_loop_end_cancel)
WRAP_WAIT(GOMP_sections_end_cancel)
WRAP_WAIT(GOMP_single_copy_start)
WRAP_WAIT(GOMP_single_copy_end)
WRAP_WAIT(GOMP_critical_start)
WRAP_WAIT(GOMP_critical_name_start)
WRAP_WAIT(GOMP_ordered_start)
WRAP_WAIT(GOMP_taskwait)
WRAP_WAIT(GOMP_taskgroup_end)

struct launch {
    long reductions; /* GOMP_parallel_reductions reads the first word of the body's data */
    long data;
    struct dwell_team region;
};

static void dwell_run_region(const struct launch *launch)
{
    struct dwell_part part;
    ENTER(&part, &launch->region);
    ((void (*)(long))launch->region.body)(launch->data);
    if (!omp_get_cancellation())
        __wrap_GOMP_barrier(0, 0, 0, 0, 0, 0, 0, 0);
    dwell_team_leave(&part);
}

/* Each takes the body and its data first. */
#define WRAP_REGION(name, first_word)                                              \
    long __real_##name(PARAMETERS);                                                \
    long __wrap_##name(PARAMETERS)                                                 \
    {                                                                              \
        struct launch launch = {                                                   \
            .reductions = (first_word), .data = b, .region.body = (uintptr_t)a};   \
        dwell_exchange_begin(&launch.region.call, DWELL_TEAM_FLAGS, DWELL_HERE()); \
        a = (long)dwell_run_region;                                                \
        b = (long)&launch;                                                         \
        long result = __real_##name(ARGUMENTS);                                    \
        dwell_exchange_end(&launch.region.call);                                   \
        return result;                                                             \
    }

WRAP_REGION(GOMP_parallel, 0)
WRAP_REGION(GOMP_parallel_sections, 0)
WRAP_REGION(GOMP_parallel_reductions, *(const long *)b)
WRAP_REGION(GOMP_parallel_loop_static, 0)
WRAP_REGION(GOMP_parallel_loop_dynamic, 0)
WRAP_REGION(GOMP_parallel_loop_guided, 0)
WRAP_REGION(GOMP_parallel_loop_runtime, 0)
WRAP_REGION(GOMP_parallel_loop_nonmonotonic_dynamic, 0)
WRAP_REGION(GOMP_parallel_loop_nonmonotonic_guided, 0)
WRAP_REGION(GOMP_parallel_loop_nonmonotonic_runtime, 0)
WRAP_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime, 0)
