/* SPDX-License-Identifier: MIT
 * Wrappers of the ways to fork that run no pthread_atfork handlers. */
#include <sched.h>

#include "fork.h"
#include "system.h"
#include "wrapper.h"

static long after_fork(long result)
{
    if (result == 0)
        dwell_fork_start_child(true);
    return result;
}

DWELL_WRAPPER(_Fork)
{
    dwell_fork_prepare(DWELL_WRAPPER_SPOT());
    return after_fork((pid_t)DWELL_PASS_ON(_Fork));
}

#ifndef DWELL_WATCHES_FIXED_ARGUMENTS_ONLY

DWELL_LONG_WRAPPER(syscall)
{
    bool forks = a == SYS_clone && !(b & CLONE_VM) && !c;
#ifdef SYS_fork
    forks |= a == SYS_fork;
#endif
    if (dwell_likely(!forks))
        return DWELL_PASS_ON_LONG(syscall);
    dwell_fork_prepare(DWELL_WRAPPER_SPOT());
    return after_fork(DWELL_PASS_ON_LONG(syscall));
}

struct start {
    int (*function)(long argument);
    long argument;
};

static int begin_clone(const struct start *start)
{
    dwell_fork_start_child(false);
    return start->function(start->argument);
}

DWELL_LONG_WRAPPER(clone)
{
    struct start start = {(int (*)(long))a, d};
    if (a && !(c & (CLONE_VM | CLONE_SETTLS))) {
        dwell_fork_prepare(DWELL_WRAPPER_SPOT());
        a = (long)begin_clone;
        d = (long)&start;
    }
    return DWELL_PASS_ON_LONG(clone);
}

#endif
