/* SPDX-License-Identifier: MIT */
#include "thread.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "calls.h"
#include "counters/counters.h"
#include "early.h"
#include "lock.h"
#include "memory.h"
#include "output.h"
#include "regions/regions.h"
#include "stack.h"
#include "system.h"
#include "tree.h"

static const uint64_t no_tick_word = ~DWELL_NO_TICK;

__thread struct dwell_self dwell_self = {
    .top = &dwell_no_frame, .tick = DWELL_NO_TICK, .tick_word = &no_tick_word};

extern __thread struct dwell_self dwell_own_self __asm__(DWELL_INLINE_OWN_STATE) DWELL_EXPORT
    __attribute__((alias(DWELL_INLINE_STATE)));

static pthread_key_t end_key;
static bool has_end_key;

static void read_name(struct dwell_thread_record *record)
{
    dwell_syscall(SYS_prctl, PR_GET_NAME, record->name);
}

void dwell_thread_detach(void)
{
    dwell_self.generation = 0;
    dwell_self.hook_position = 0;
    dwell_self.top = &dwell_no_frame;
    dwell_self.tick = DWELL_NO_TICK;
}

/* The only thread of a forked child has the stack of the one that forked. */
static bool is_main(uint32_t tid)
{
    static const struct dwell_self *main_self;
    if (!main_self && tid == dwell_header->pid)
        main_self = &dwell_self;
    return main_self == &dwell_self;
}

struct dwell_thread *dwell_thread_attach(uint32_t tid, enum dwell_thread_flag flags)
{
    struct dwell_thread *thread = dwell_memory_take(sizeof *thread);
    if (!thread || !dwell_table_init(&dwell_self.edges) ||
        !(thread->record = dwell_output_chunk(DWELL_CHUNK_THREAD, NULL, sizeof *thread->record)))
        return NULL;
    struct dwell_thread_record *record = thread->record;
    record->tid = tid;
    record->flags = flags;
    struct dwell_edge *root = dwell_tree_create_root(thread);
    if (!root || !dwell_stack_create(record, root))
        return NULL;
    record->owner = root;
    dwell_real_stack_init(&thread->real_stack, is_main(tid));
    dwell_ledger_init(thread);
    dwell_barrier();
    record->root = root;
    if (dwell_process.tick_word)
        dwell_self.tick_word = dwell_process.tick_word;
    dwell_self.thread = thread;
    dwell_self.generation = dwell_process_generation;
    return thread;
}

void dwell_thread_finish(struct dwell_thread *thread)
{
    dwell_calls_abandon_above(
        thread,
        dwell_calls_running(thread, (struct dwell_spot){.position = DWELL_CALLER_POSITION()}));
    dwell_calls_settle(thread);
    dwell_regions_settle(thread);
    read_name(thread->record);
    thread->record->flags |= DWELL_THREAD_ENDED;
}

static void give_up_slots(struct dwell_thread *thread)
{
    if (!dwell_slots_close(&thread->slots))
        return;
    dwell_tree_drop_slots(thread);
    dwell_stack_drop_slots(thread->record);
    dwell_slots_give_back(&thread->slots);
}

/* Other keys' destructors may run instrumented code, so this one asks to be called again until
 * the last round. Calls that come even later are still counted. */
static void on_thread_end(void *value)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread)
        return;
    if (thread->destructor_rounds++ == 0)
        dwell_calls_abandon_above(thread, NULL);
    if (thread->destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(end_key, value);
        return;
    }
    dwell_sampler_stop(thread);
    give_up_slots(thread);
    dwell_thread_finish(thread);
    dwell_counters_stop(thread);
}

void dwell_thread_watch_ends(void)
{
    if (!has_end_key)
        has_end_key = pthread_key_create(&end_key, on_thread_end) == 0;
}

static void attach_and_sample(void)
{
    struct dwell_thread *thread = dwell_thread_attach((uint32_t)dwell_syscall(SYS_gettid), 0);
    if (!thread) {
        dwell_output_note_loss(DWELL_LOSS_MEMORY);
        return;
    }
    if (!dwell_self.is_newborn)
        read_name(thread->record);
    dwell_sampler_start(thread);
    dwell_counters_start(thread);
    dwell_ledger_end_overhead(thread);
}

static void start_with_libc(void)
{
    int saved_errno = errno;
    dwell_lock_with_signals_blocked();
    dwell_process_start();
    dwell_unlock_with_signals_blocked();
    if (dwell_process.state == DWELL_RECORDING) {
        /* This may call the program's malloc, so the lock is not held. */
        if (has_end_key)
            pthread_setspecific(end_key, &end_key);
        dwell_lock_with_signals_blocked();
        attach_and_sample();
        dwell_unlock_with_signals_blocked();
    }
    errno = saved_errno;
}

struct dwell_thread *dwell_thread_start(void)
{
    if (dwell_process.state == DWELL_FAILED)
        return NULL;
    if (!dwell_early_is_over())
        return NULL;
    dwell_barrier();
    if (dwell_self.starting)
        return NULL;
    uint64_t signals = dwell_signals_block();
    /* A signal handler may have got here first. */
    if (!dwell_thread_existing()) {
        dwell_thread_detach();
        dwell_self.starting = true;
        dwell_arch_call_preserving(start_with_libc);
        dwell_self.starting = dwell_self.is_newborn = false;
    }
    dwell_signals_restore(signals);
    return dwell_thread_existing();
}
