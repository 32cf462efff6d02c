/* SPDX-License-Identifier: MIT */
#include "fork.h"

#include <pthread.h>

#include "children.h"
#include "output.h"
#include "pass.h"
#include "regions/regions.h"
#include "system.h"

/* The shadow stack is in the shared file, where the parent goes on changing it. So the child gets
 * a copy. */
void dwell_fork_prepare(struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread)
        return;
    struct dwell_child *child =
        dwell_children_add(thread, dwell_children_caller(thread, spot), DWELL_CHILD_FORKED);
    thread->forked_as =
        dwell_snapshot_take(&thread->at_fork, thread, dwell_self.top) ? child : NULL;
}

void dwell_fork_start_child(bool keeps_stack)
{
    const struct dwell_thread *parent =
        dwell_self.generation == dwell_process_generation ? dwell_self.thread : NULL;
    /* Kernels before 4.14 do not wipe this page. */
    dwell_process.tick_word = NULL;
    dwell_process.state = DWELL_NOT_STARTED;
    dwell_process.lock = 0;
    dwell_thread_detach();
    struct dwell_pass pass = {.thread = parent && parent->forked_as ? dwell_thread_start() : NULL};
    if (!pass.thread)
        return;
    dwell_header->forked_as = (uintptr_t)parent->forked_as;
    if (!keeps_stack)
        return;
    dwell_pass_begin_overhead(&pass);
    dwell_snapshot_resume(&parent->at_fork, &pass);
    if (parent->regions)
        dwell_regions_inherit(&pass, parent->regions);
    dwell_pass_end_overhead(&pass);
    dwell_pass_end(&pass);
}

static void before_fork(void)
{
    dwell_fork_prepare((struct dwell_spot){.position = DWELL_CALLER_POSITION()});
}

static void in_child(void)
{
    dwell_fork_start_child(true);
}

void dwell_fork_watch(void)
{
    pthread_atfork(before_fork, NULL, in_child);
}
