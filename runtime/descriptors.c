/* SPDX-License-Identifier: MIT */
#include "descriptors.h"

#include <errno.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"

int __clone(int (*start)(void *argument), void *stack, int flags, void *argument, ...);

struct job {
    long (*work)(void *data);
    void *data;
    long result;
};

/* The table of descriptors is a copy, so the program keeps these two. */
static int run_job(void *argument)
{
    struct job *job = argument;
    dwell_system_close(STDIN_FILENO);
    dwell_system_close(STDOUT_FILENO);
    job->result = job->work(job->data);
    return 0;
}

long dwell_descriptors_run(long (*work)(void *data), void *data)
{
    static _Alignas(16) char stack[16384];
    struct job job = {work, data, work(data)};
    if (job.result != -EMFILE)
        return job.result;
    /* A child that ends without a signal is hidden from the program's own waits. */
    int saved_errno = errno;
    int pid = __clone(run_job, stack + sizeof stack, CLONE_VM | CLONE_VFORK, &job);
    errno = saved_errno;
    if (pid > 0)
        dwell_syscall(SYS_wait4, pid, NULL, __WCLONE, NULL);
    return job.result;
}
