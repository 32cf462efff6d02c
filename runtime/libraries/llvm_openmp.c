/* SPDX-License-Identifier: MIT
 * Clang's calls of libomp. */
#include <stdarg.h>

#include "openmp.h"

WRAP_BARRIER(__kmpc_barrier)
WRAP_WAIT(__kmpc_cancel_barrier)
WRAP_WAIT(__kmpc_copyprivate)
WRAP_WAIT(__kmpc_end_reduce)
WRAP_WAIT(__kmpc_critical)
WRAP_WAIT(__kmpc_ordered)
WRAP_WAIT(__kmpc_omp_taskwait)
WRAP_WAIT(__kmpc_end_taskgroup)

/* A team of more than four reduces along a tree, which waits for all of it. */
#define WRAP_REDUCTION(name)            \
    WRAP(name, DWELL_EXCHANGE_MAY_MEET, \
         if (omp_get_num_threads() > 4) dwell_team_meet(&call, omp_get_level()))
WRAP_REDUCTION(__kmpc_reduce)
WRAP_REDUCTION(__kmpc_reduce_nowait)

struct launch {
    void *location;
    int count;
    void **arguments;
    struct dwell_team region;
};

void __real___kmpc_fork_call(void *location, int count, void *body, ...);

/* How libomp itself calls a body with any number of arguments. The last is for tools. */
int __kmp_invoke_microtask(void *body, int global_thread, int thread, int count, void **arguments,
                           void **frame);

static void dwell_run_region(const int *global_thread, const int *thread,
                             const struct launch *launch)
{
    struct dwell_part part;
    void *frame;
    ENTER(&part, &launch->region);
    __kmp_invoke_microtask((void *)launch->region.body, *global_thread, *thread, launch->count,
                           launch->arguments, &frame);
    if (!omp_get_cancellation())
        __wrap___kmpc_barrier((long)launch->location, *global_thread, 0, 0, 0, 0, 0, 0);
    dwell_team_leave(&part);
}

void __wrap___kmpc_fork_call(void *location, int count, void *body, ...)
{
    struct launch launch = {.location = location,
                            .count = count,
                            .region.body = (uintptr_t)body,
                            .arguments = __builtin_alloca((unsigned)count * sizeof(void *))};
    va_list arguments;
    va_start(arguments, body);
    for (int i = 0; i < count; i++)
        launch.arguments[i] = va_arg(arguments, void *);
    va_end(arguments);
    dwell_exchange_begin(&launch.region.call, DWELL_TEAM_FLAGS, DWELL_HERE());
    __real___kmpc_fork_call(location, 1, (void *)dwell_run_region, &launch);
    dwell_exchange_end(&launch.region.call);
}
