/* SPDX-License-Identifier: MIT
 * Wrappers that tell what a thread waits for, and exactly when. */
#include <pthread.h>
#include <stdio.h>
#include <threads.h>

#include "calls.h"
#include "dwell_exchange.h"
#include "pass.h"
#include "wrapper.h"

/* A switch to another thread and back takes longer than the first. A system call that moves data
 * often takes longer too, so only the second is worth a check of the CPU clock. */
enum { LONG_CALL_NS = 4000, LONG_TRANSFER_NS = 20000 };

DWELL_INLINE void settle(struct dwell_thread *thread, struct dwell_spot spot,
                         uint64_t long_interval_ns)
{
    struct dwell_pass pass = {.thread = thread};
    dwell_pass_settle_on(&pass, dwell_calls_running(thread, spot), long_interval_ns);
    dwell_pass_end(&pass);
}

DWELL_HOOK_CODE long dwell_call_waiting(long a, long b, long c, long d, long e, long f,
                                        dwell_passed_on *real, enum dwell_wait_kind kind,
                                        struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread)
        return real(a, b, c, d, e, f);
    settle(thread, spot, thread->ledger.long_interval_ns);
    thread->record->awaited_lock = (uintptr_t)a;
    thread->record->awaited = kind;
    long result = real(a, b, c, d, e, f);
    /* A signal handler may have forked. */
    if ((thread = dwell_thread_existing())) {
        thread->record->awaited_lock = (uintptr_t)a;
        thread->record->awaited = kind;
        uint64_t usual_ns = kind == DWELL_WAIT_IO ? LONG_TRANSFER_NS : LONG_CALL_NS;
        settle(thread, spot,
               usual_ns < thread->ledger.long_interval_ns ? usual_ns
                                                          : thread->ledger.long_interval_ns);
        thread->record->awaited = DWELL_WAIT_NONE;
    }
    return result;
}

#define WRAP_WAIT(name, kind)                                  \
    DWELL_WRAPPER(name)                                        \
    {                                                          \
        return DWELL_PASS_ON_WAITING(name, DWELL_WAIT_##kind); \
    }
DWELL_WATCHED_WAITS(WRAP_WAIT)

/* This is the test that glibc's own getc_unlocked makes in programs, so it is ABI. */
DWELL_INLINE bool has_input(const FILE *stream)
{
    return stream->_IO_read_ptr < stream->_IO_read_end;
}

#define WRAP_READ(name, stream)                                    \
    DWELL_WRAPPER(name)                                            \
    {                                                              \
        if (has_input((const FILE *)(long[]){a, b, c, d}[stream])) \
            return DWELL_PASS_ON(name);                            \
        return DWELL_PASS_ON_WAITING(name, DWELL_WAIT_IO);         \
    }
DWELL_WATCHED_READS(WRAP_READ)

DWELL_WRAPPER(getchar)
{
    return has_input(stdin) ? DWELL_PASS_ON(getchar)
                            : DWELL_PASS_ON_WAITING(getchar, DWELL_WAIT_IO);
}

DWELL_WRAPPER(fwrite)
{
    const FILE *stream = (const FILE *)d;
    if ((size_t)b * (size_t)c <= (size_t)(stream->_IO_buf_end - stream->_IO_write_ptr) &&
        stream->_IO_write_ptr)
        return DWELL_PASS_ON(fwrite);
    return DWELL_PASS_ON_WAITING(fwrite, DWELL_WAIT_IO);
}

/* Trying first tells for certain whether the call will wait. With a robust or a priority mutex it
 * has other effects too. The kind is ABI, since programs have it in their initialisers. */
DWELL_WRAPPER(pthread_mutex_lock)
{
    enum { ROBUST_OR_PRIORITY = 0x70 };
    pthread_mutex_t *mutex = (pthread_mutex_t *)a;
    if (dwell_process.state != DWELL_RECORDING)
        return DWELL_PASS_ON(pthread_mutex_lock);
    if (!(mutex->__data.__kind & ROBUST_OR_PRIORITY) && pthread_mutex_trylock(mutex) == 0)
        return 0;
    return DWELL_PASS_ON_WAITING(pthread_mutex_lock, DWELL_WAIT_LOCK);
}

DWELL_WRAPPER(mtx_lock)
{
    if (mtx_trylock((mtx_t *)a) == thrd_success)
        return thrd_success;
    return DWELL_PASS_ON_WAITING(mtx_lock, DWELL_WAIT_LOCK);
}

/* glibc has kept this layout since 2.23. A shared barrier may lie elsewhere in each process. */
static struct dwell_group group_of(const void *barrier)
{
    const struct {
        uint32_t in, round, count, is_shared;
    } *layout = barrier;
    return (struct dwell_group){.id = layout->is_shared ? (uintptr_t)barrier % DWELL_SMALLEST_PAGE
                                                        : (uintptr_t)barrier,
                                .size = layout->count,
                                .scope = layout->is_shared ? DWELL_SCOPE_RUN : DWELL_SCOPE_PROCESS};
}

DWELL_WRAPPER(pthread_barrier_wait)
{
    struct dwell_exchange call;
    dwell_exchange_begin(
        &call, DWELL_EXCHANGE_MAY_MEET | DWELL_EXCHANGE_FRAMELESS | DWELL_EXCHANGE_OF_LIBC,
        DWELL_HERE());
    if (call.thread)
        call.group = group_of((const void *)a);
    long result = DWELL_PASS_ON(pthread_barrier_wait);
    dwell_exchange_end(&call);
    return result;
}
