/* SPDX-License-Identifier: MIT
 * Puts each thread's part in a parallel region under the context that opened it. */
#include "memory.h"
#include "parallel/visit.h"

/* A thread's own edge for a context of another thread. */
struct mirror {
    struct dwell_entry entry;
    struct dwell_edge *edge;
};

static uint64_t mirror_key(const struct dwell_edge *node)
{
    return dwell_table_mix(~(uint64_t)(uintptr_t)node);
}

static struct dwell_edge *find_mirror(const struct dwell_thread *thread,
                                      const struct dwell_edge *node)
{
    const struct mirror *mirror =
        (const struct mirror *)dwell_table_first(&thread->samples, mirror_key(node));
    return !node->parent ? thread->record->root : mirror ? mirror->edge : NULL;
}

/* The mirror of the node's parent must exist. */
static bool add_mirror(struct dwell_thread *thread, const struct dwell_edge *node)
{
    struct dwell_call call = dwell_call_along(node);
    struct dwell_edge *from = find_mirror(thread, node->parent);
    struct dwell_edge *edge = dwell_tree_find(from, call.identity, DWELL_VARIANT_UNVOUCHED);
    if (!edge)
        edge = dwell_tree_add(thread, &call, from, DWELL_VARIANT_UNVOUCHED,
                              node->flags & DWELL_EDGE_SHARES_FRAME);
    struct mirror *mirror = edge ? dwell_memory_take(sizeof *mirror) : NULL;
    if (mirror) {
        *mirror = (struct mirror){.entry.key = mirror_key(node), .edge = edge};
        dwell_table_insert(&thread->samples, &mirror->entry);
    }
    return mirror;
}

static struct dwell_edge *mirror_of(struct dwell_thread *thread, const struct dwell_edge *node)
{
    while (!find_mirror(thread, node)) {
        const struct dwell_edge *highest = node;
        while (!find_mirror(thread, highest->parent))
            highest = highest->parent;
        if (!add_mirror(thread, highest))
            return thread->record->root;
    }
    return find_mirror(thread, node);
}

/* A region of one thread inside another is no more than a call. */
static void join_team(struct dwell_thread *thread, const struct dwell_team *region, uint32_t size,
                      int level)
{
    struct dwell_worker *worker = thread->worker;
    if (worker->team.size && size == 1)
        return;
    if (thread != region->call.thread)
        dwell_worker_drop(thread);
    else if (!worker->team.size)
        dwell_worker_pass_on(thread);
    worker->team = (struct dwell_group){(uintptr_t)region->call.thread + (uintptr_t)level, size,
                                        DWELL_SCOPE_PROCESS};
    worker->level = level;
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_team_enter(struct dwell_part *part,
                                                   const struct dwell_team *region, uint32_t size,
                                                   int level, uintptr_t end,
                                                   uintptr_t return_address)
{
    part->thread = NULL;
    struct dwell_thread *thread = region->call.thread ? dwell_visit_thread(true) : NULL;
    if (!thread)
        return;
    struct dwell_frame *caller = dwell_calls_running(thread, dwell_visit_spot(end, return_address));
    /* It has been in the library's pool of threads. */
    if (thread != region->call.thread) {
        thread->record->awaited = DWELL_WAIT_PEER;
        caller = dwell_frame_below_regions(caller);
    }
    struct dwell_pass pass;
    if (dwell_visit_begin(&pass, thread, caller, thread->ledger.long_interval_ns)) {
        *part = (struct dwell_part){thread, NULL, thread->worker->team, thread->worker->level};
        join_team(thread, region, size, level);
        struct dwell_call entry =
            dwell_visit_call(DWELL_HOOK_TEAM, region->body, part, return_address);
        part->frame = dwell_calls_open(&pass, caller,
                                       thread == region->call.thread
                                           ? caller->edge
                                           : mirror_of(thread, region->call.edge->node),
                                       &entry);
        dwell_step_keep_regions(&pass);
    }
    thread->record->awaited = DWELL_WAIT_NONE;
    dwell_step_end(&pass);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_team_leave(struct dwell_part *part)
{
    struct dwell_thread *thread = part->thread;
    if (!thread || thread != dwell_thread_existing())
        return;
    thread->worker->team = part->outer_team;
    thread->worker->level = part->outer_level;
    struct dwell_pass pass = dwell_step_open(thread, DWELL_CALLER_POSITION());
    dwell_step_begin(&pass);
    dwell_visit_close(&pass, part->frame, part);
    if (dwell_frame_is_root(dwell_self.top))
        thread->record->awaited = DWELL_WAIT_PEER;
    else
        dwell_step_keep_regions(&pass);
    dwell_step_end(&pass);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_team_meet(struct dwell_exchange *call, int level)
{
    if (call->thread && call->thread->worker->level == level)
        call->group = call->thread->worker->team;
}
