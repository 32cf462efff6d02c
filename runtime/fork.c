/* SPDX-License-Identifier: MIT */
#include "fork.h"

#include <pthread.h>
#include <sys/mman.h>

#include "calls.h"
#include "children.h"
#include "output.h"
#include "stack.h"
#include "system.h"

/* The shadow stack is in the shared file, where the parent goes on changing it. So the child gets
 * a copy, innermost frame first. */
struct snapshot {
    size_t size;
    size_t count;
    const struct dwell_child *child;
    struct {
        struct dwell_call call;
        uint8_t edge_flags;
    } frames[];
};

static __thread struct snapshot *snapshot;

static void take_snapshot(void)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread)
        return;
    struct dwell_frame *top = dwell_frame_at(dwell_self.top);
    size_t depth = 0;
    for (struct dwell_frame *frame = top; !dwell_frame_is_root(frame);
         frame = dwell_frame_below(frame))
        depth++;
    size_t size = sizeof *snapshot + depth * sizeof snapshot->frames[0];
    if (!(snapshot = dwell_system_map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)))
        return;
    snapshot->size = size;
    snapshot->child =
        dwell_children_add(thread, dwell_children_caller(thread, (uintptr_t)__builtin_dwarf_cfa()),
                           DWELL_CHILD_FORKED);
    for (struct dwell_frame *frame = top; snapshot->count < depth && !dwell_frame_is_root(frame);
         frame = dwell_frame_below(frame)) {
        const struct dwell_edge *edge = frame->edge;
        snapshot->frames[snapshot->count].edge_flags = edge->flags & DWELL_EDGE_SHARES_FRAME;
        snapshot->frames[snapshot->count++].call =
            (struct dwell_call){.hook = edge->hook,
                                .function = edge->function,
                                .site = edge->site,
                                .position = dwell_frame_position(frame),
                                .return_address = frame->return_address};
    }
}

static void drop_snapshot(void)
{
    if (snapshot)
        dwell_syscall(SYS_munmap, snapshot, snapshot->size);
    snapshot = NULL;
}

static void start_child(void)
{
    /* Kernels before 4.14 do not wipe this page. */
    dwell_process.tick_word = NULL;
    dwell_process.state = DWELL_NOT_STARTED;
    dwell_process.lock = 0;
    dwell_thread_detach();
    struct dwell_thread *thread = snapshot ? dwell_thread_start() : NULL;
    if (thread)
        dwell_header->forked_as = (uintptr_t)snapshot->child;
    for (size_t i = thread ? snapshot->count : 0; i--;)
        dwell_calls_inherit(thread, &snapshot->frames[i].call, snapshot->frames[i].edge_flags);
    drop_snapshot();
}

void dwell_fork_watch(void)
{
    pthread_atfork(take_snapshot, drop_snapshot, start_child);
}
