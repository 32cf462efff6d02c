/* SPDX-License-Identifier: MIT */
#include "lock.h"

#include <linux/futex.h>

#include "process.h"
#include "system.h"
#include "thread.h"

enum { FREE, HELD, CONTENDED };

void dwell_lock_with_signals_blocked(void)
{
    uint32_t *word = &dwell_process.lock;
    uint32_t expected = FREE;
    if (dwell_self.lock_depth++ == 0 &&
        !__atomic_compare_exchange_n(word, &expected, HELD, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        while (__atomic_exchange_n(word, CONTENDED, __ATOMIC_ACQUIRE) != FREE)
            dwell_syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, CONTENDED);
}

void dwell_unlock_with_signals_blocked(void)
{
    if (--dwell_self.lock_depth == 0 &&
        __atomic_exchange_n(&dwell_process.lock, FREE, __ATOMIC_RELEASE) == CONTENDED)
        dwell_syscall(SYS_futex, &dwell_process.lock, FUTEX_WAKE_PRIVATE, 1);
}

uint64_t dwell_lock(void)
{
    uint64_t signals = dwell_self.lock_depth ? 0 : dwell_signals_block();
    dwell_lock_with_signals_blocked();
    return signals;
}

void dwell_unlock(uint64_t signals)
{
    dwell_unlock_with_signals_blocked();
    if (!dwell_self.lock_depth)
        dwell_signals_restore(signals);
}
