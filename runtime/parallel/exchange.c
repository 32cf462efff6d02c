/* SPDX-License-Identifier: MIT
 * The start and the end of a call into a parallel library, and the same for dwell.h's callers. */
#include "dwell.h"
#include "merged.h"
#include "parallel/visit.h"
#include "settings.h"
#include "text.h"

/* A call that lasts this long may have lost the processor. Where a superstep ends, so may the time
 * since the last check of the CPU clock. */
enum { LONG_CALL_NS = 20000, LONG_MEETING_NS = 4000 };

DWELL_INLINE enum dwell_wait_kind wait_kind_of(unsigned flags)
{
    return flags & DWELL_EXCHANGE_OF_LIBC ? DWELL_WAIT_CONDITION : DWELL_WAIT_PEER;
}

/* The time that is no part of a call's own. */
DWELL_INLINE uint64_t accounted_ns(const struct dwell_thread *thread)
{
    const struct dwell_worker *worker = thread->worker;
    return worker->compute_ns + worker->communication_ns + worker->meeting_ns +
           thread->ledger.paused_ns;
}

DWELL_INLINE uint64_t long_interval_before(const struct dwell_thread *thread, unsigned flags)
{
    const struct dwell_ledger *ledger = &thread->ledger;
    if (!(flags & DWELL_EXCHANGE_MAY_MEET))
        return ledger->long_interval_ns;
    uint64_t unchecked_ns = thread->record->stamp_ns - ledger->clock.ns;
    return unchecked_ns < LONG_CALL_NS ? LONG_CALL_NS - unchecked_ns : 0;
}

/* One library may be built on another. */
DWELL_INLINE bool is_nested(const struct dwell_thread *thread, const struct dwell_frame *caller)
{
    return caller->edge->hook == DWELL_HOOK_EXCHANGE ||
           (thread->worker && thread->worker->is_in_opaque_call);
}

DWELL_EXPORT DWELL_HOOK_CODE __attribute__((noinline)) void
dwell_exchange_begin(struct dwell_exchange *call, unsigned flags, uintptr_t end,
                     uintptr_t return_address)
{
    call->thread = NULL;
    call->group.size = 0;
    struct dwell_thread *thread = dwell_visit_thread(!(flags & DWELL_EXCHANGE_OF_LIBC));
    struct dwell_frame *caller =
        thread ? dwell_calls_running(thread, dwell_visit_spot(end, return_address)) : NULL;
    if (!caller || is_nested(thread, caller))
        return;
    struct dwell_pass pass;
    if (dwell_visit_begin(&pass, thread, caller, long_interval_before(thread, flags))) {
        struct dwell_call entry = dwell_visit_call(
            DWELL_HOOK_EXCHANGE, (uintptr_t)__builtin_return_address(0), call, return_address);
        struct dwell_worker *worker = thread->worker;
        call->frame = flags & DWELL_EXCHANGE_FRAMELESS
                          ? NULL
                          : dwell_calls_open(&pass, caller, caller->edge, &entry);
        call->edge = dwell_merged_charge(thread, call->frame ? call->frame : caller, 0, 0);
        call->thread = thread;
        call->flags = flags;
        call->end = end;
        call->return_address = return_address;
        call->start_ns = thread->record->stamp_ns;
        call->accounted_ns = accounted_ns(thread);
        call->outer_owner = worker->library_owner;
        worker->library_owner = thread->record->owner;
        worker->is_in_opaque_call = flags & DWELL_EXCHANGE_OPAQUE;
        thread->record->awaited = wait_kind_of(flags);
    }
    dwell_step_end(&pass);
}

/* Tasks that a call has run count as compute time, and as if they had come before it. */
DWELL_INLINE void account(const struct dwell_exchange *call)
{
    struct dwell_thread *thread = call->thread;
    uint64_t from_ns = call->start_ns + accounted_ns(thread) - call->accounted_ns;
    uint64_t ns = thread->record->stamp_ns > from_ns ? thread->record->stamp_ns - from_ns : 0;
    struct dwell_group group = call->group;
    if (group.scope != DWELL_SCOPE_PROCESS)
        group.id += dwell_settings.job.id + dwell_table_mix(dwell_settings.repetition);
    if (group.size)
        dwell_worker_meet(thread, group, call->edge, ns);
    else if (!(call->flags & DWELL_EXCHANGE_STARTS_UP) && !dwell_is_paused())
        thread->worker->communication_ns += ns;
}

/* `spot` is where the caller of a frameless call is. */
DWELL_INLINE void end_at(struct dwell_exchange *call, struct dwell_spot spot)
{
    struct dwell_thread *thread = call->thread;
    /* A signal handler may have forked. */
    if (thread != dwell_thread_existing())
        return;
    thread->record->awaited = wait_kind_of(call->flags);
    struct dwell_pass pass;
    bool is_held = dwell_visit_begin(&pass, thread,
                                     call->frame ? call->frame : dwell_calls_running(thread, spot),
                                     call->group.size ? LONG_MEETING_NS : LONG_CALL_NS);
    thread->record->awaited = DWELL_WAIT_NONE;
    thread->worker->library_owner = call->outer_owner;
    thread->worker->is_in_opaque_call = false;
    if (is_held)
        account(call);
    dwell_visit_close(&pass, call->frame, call);
    dwell_step_end(&pass);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_exchange_end(struct dwell_exchange *call)
{
    if (call->thread)
        end_at(call, dwell_visit_spot(call->end, call->return_address));
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_exchange_set_rank(struct dwell_exchange *call,
                                                          uint32_t rank, uint32_t ranks)
{
    call->thread->record->rank = rank;
    call->thread->record->ranks = ranks;
}

/* The program's own barrier may well be instrumented. */
static void begin_own_wait(struct dwell_thread *thread, uintptr_t end, uintptr_t return_address)
{
    dwell_exchange_begin(&thread->own_wait,
                         DWELL_EXCHANGE_MAY_MEET | DWELL_EXCHANGE_FRAMELESS | DWELL_EXCHANGE_OPAQUE,
                         end, return_address);
}

DWELL_EXPORT void dwell_superstep_wait(void)
{
    struct dwell_thread *thread = dwell_visit_thread(true);
    if (thread && !thread->own_wait.thread)
        begin_own_wait(thread, DWELL_HERE());
}

DWELL_EXPORT void dwell_superstep(const char *group, int workers, unsigned long bytes_in,
                                  unsigned long bytes_out)
{
    struct dwell_thread *thread = dwell_visit_thread(true);
    if (thread && !thread->own_wait.thread)
        begin_own_wait(thread, DWELL_HERE());
    if (!thread || !thread->own_wait.thread)
        return;
    thread->worker->bytes_in += bytes_in;
    thread->worker->bytes_out += bytes_out;
    thread->own_wait.group =
        (struct dwell_group){dwell_text_hash(0, group, group ? dwell_text_length(group) : 0),
                             workers > 0 ? (uint32_t)workers : 0, DWELL_SCOPE_RUN};
    end_at(&thread->own_wait, dwell_visit_spot(DWELL_HERE()));
    thread->own_wait.thread = NULL;
}
