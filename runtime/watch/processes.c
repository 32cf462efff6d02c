/* SPDX-License-Identifier: MIT
 * Wrappers that record which processes start where, and how they end. */
#include <signal.h>
#include <sys/wait.h>

#include "calls.h"
#include "children.h"
#include "output.h"
#include "system.h"
#include "wrapper.h"

/* The shells of popen that have not been closed. More than this go without their status. */
enum { MOST_OPEN_SHELLS = 64 };

static struct {
    struct dwell_child *child;
    uint32_t generation;
} open_shells[MOST_OPEN_SHELLS];

static struct dwell_child *add_child(struct dwell_spot spot, enum dwell_child_kind kind)
{
    struct dwell_thread *thread = dwell_thread_existing();
    return thread ? dwell_children_add(thread, dwell_children_caller(thread, spot), kind) : NULL;
}

static long spawn(long a, long b, long c, long d, long e, long f, dwell_passed_on *real,
                  struct dwell_spot spot)
{
    struct dwell_child *child = add_child(spot, DWELL_CHILD_SPAWNED);
    pid_t own_pid = 0, *pid = a ? (pid_t *)a : &own_pid;
    long result = dwell_call_waiting((long)pid, b, c, d, e, f, real, DWELL_WAIT_CHILD, spot);
    if (child && (int)result == 0) {
        dwell_children_name(child, (const char *const *)e);
        child->pid = (uint32_t)*pid;
    }
    return result;
}

DWELL_WRAPPER(posix_spawn)
{
    return spawn(a, b, c, d, e, f, DWELL_REAL(posix_spawn), DWELL_WRAPPER_SPOT());
}

DWELL_WRAPPER(posix_spawnp)
{
    return spawn(a, b, c, d, e, f, DWELL_REAL(posix_spawnp), DWELL_WRAPPER_SPOT());
}

/* In the child of a vfork, this runs in the parent's memory, and so notes a spawn. */
__attribute__((noinline)) static void note_exec(struct dwell_spot spot, const char *const *words)
{
    struct dwell_thread *thread = dwell_thread_existing();
    uint32_t pid = thread ? (uint32_t)dwell_syscall(SYS_getpid) : 0;
    bool is_own = thread && pid == dwell_header->pid;
    if (is_own)
        dwell_calls_settle(thread);
    struct dwell_child *child =
        add_child(spot, is_own ? DWELL_CHILD_EXECUTED : DWELL_CHILD_SPAWNED);
    dwell_children_name(child, words);
    if (child)
        child->pid = pid;
    if (is_own)
        dwell_output_flush();
}

#define WRAP_EXEC(name)                                          \
    DWELL_WRAPPER(name)                                          \
    {                                                            \
        note_exec(DWELL_WRAPPER_SPOT(), (const char *const *)b); \
        return DWELL_PASS_ON(name);                              \
    }
WRAP_EXEC(execve)
WRAP_EXEC(execv)
WRAP_EXEC(execvp)
WRAP_EXEC(execvpe)

#ifndef DWELL_WATCHES_FIXED_ARGUMENTS_ONLY

__attribute__((noinline)) static void note_listed_exec(struct dwell_spot spot, long b, long c,
                                                       long d, long e, long f)
{
    const long words[] = {b, c, d, e, f, 0};
    note_exec(spot, (const char *const *)words);
}

#define WRAP_LISTED_EXEC(name)                                 \
    DWELL_LONG_WRAPPER(name)                                   \
    {                                                          \
        note_listed_exec(DWELL_WRAPPER_SPOT(), b, c, d, e, f); \
        return DWELL_PASS_ON_LONG(name);                       \
    }

WRAP_LISTED_EXEC(execl)
WRAP_LISTED_EXEC(execlp)
WRAP_LISTED_EXEC(execle)

#endif

static struct dwell_child *add_shell(struct dwell_spot spot, long command)
{
    struct dwell_child *child = command ? add_child(spot, DWELL_CHILD_SHELL) : NULL;
    dwell_children_name(child, (const char *[]){"sh", "-c", (const char *)command, NULL});
    return child;
}

DWELL_WRAPPER(system)
{
    struct dwell_child *child = add_shell(DWELL_WRAPPER_SPOT(), a);
    long status = DWELL_PASS_ON_WAITING(system, DWELL_WAIT_CHILD);
    if ((int)status != -1)
        dwell_children_end(child, (int)status);
    return status;
}

DWELL_WRAPPER(popen)
{
    struct dwell_child *child = add_shell(DWELL_WRAPPER_SPOT(), a);
    long stream = DWELL_PASS_ON_WAITING(popen, DWELL_WAIT_CHILD);
    if (!child)
        return stream;
    child->stream = (uintptr_t)stream;
    if (!stream)
        child->edge = NULL;
    for (size_t i = 0; stream && i < MOST_OPEN_SHELLS; i++) {
        struct dwell_child *none = NULL;
        if (__atomic_compare_exchange_n(&open_shells[i].child, &none, child, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
            open_shells[i].generation = dwell_process_generation;
            break;
        }
    }
    return stream;
}

/* A forked child must not write to its parent's record. */
static struct dwell_child *take_shell(long stream)
{
    for (size_t i = 0; dwell_thread_existing() && i < MOST_OPEN_SHELLS; i++) {
        const struct dwell_child *child = __atomic_load_n(&open_shells[i].child, __ATOMIC_ACQUIRE);
        if (child && child->stream == (uintptr_t)stream &&
            open_shells[i].generation == dwell_process_generation)
            return __atomic_exchange_n(&open_shells[i].child, NULL, __ATOMIC_ACQ_REL);
    }
    return NULL;
}

DWELL_WRAPPER(pclose)
{
    struct dwell_child *child = take_shell(a);
    long status = DWELL_PASS_ON_WAITING(pclose, DWELL_WAIT_CHILD);
    if ((int)status != -1)
        dwell_children_end(child, (int)status);
    return status;
}

static void note_reaped(struct dwell_spot spot, pid_t pid, int status)
{
    if (pid <= 0 || !(WIFEXITED(status) || WIFSIGNALED(status)))
        return;
    struct dwell_child *child = add_child(spot, DWELL_CHILD_REAPED);
    if (child)
        child->pid = (uint32_t)pid;
    dwell_children_end(child, status);
}

/* `argument` is where the status goes, which the program may not have asked for. */
#define WRAP_REAPER(name, argument)                                                  \
    DWELL_WRAPPER(name)                                                              \
    {                                                                                \
        int own_status = 0;                                                          \
        if (!(argument))                                                             \
            (argument) = (long)&own_status;                                          \
        long pid = DWELL_PASS_ON_WAITING(name, DWELL_WAIT_CHILD);                    \
        if ((pid_t)pid > 0)                                                          \
            note_reaped(DWELL_WRAPPER_SPOT(), (pid_t)pid, *(const int *)(argument)); \
        return pid;                                                                  \
    }
WRAP_REAPER(wait, a)
WRAP_REAPER(wait3, a)
WRAP_REAPER(waitpid, b)
WRAP_REAPER(wait4, b)

DWELL_WRAPPER(waitid)
{
    long result = DWELL_PASS_ON_WAITING(waitid, DWELL_WAIT_CHILD);
    const siginfo_t *info = (int)result == 0 ? (const siginfo_t *)c : NULL;
    if (info && info->si_code == CLD_EXITED)
        note_reaped(DWELL_WRAPPER_SPOT(), info->si_pid, W_EXITCODE(info->si_status, 0));
    else if (info && (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED))
        note_reaped(DWELL_WRAPPER_SPOT(), info->si_pid, W_EXITCODE(0, info->si_status));
    return result;
}

#define WRAP_EXIT(name)                     \
    DWELL_WRAPPER(name)                     \
    {                                       \
        dwell_process_exit_at_once((int)a); \
        return DWELL_PASS_ON(name);         \
    }
WRAP_EXIT(_exit)
WRAP_EXIT(_Exit)
