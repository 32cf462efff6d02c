/* SPDX-License-Identifier: MIT */
#include "lock.h"

#include <linux/futex.h>

#include "process.h"
#include "system.h"
#include "thread.h"

enum { FREE, HELD, CONTENDED };

uint64_t dwell_lock(void)
{
    if (dwell_self.lock_depth) {
        dwell_self.lock_depth++;
        return 0;
    }
    uint64_t signals = dwell_signals_block();
    uint32_t *word = &dwell_process.lock;
    uint32_t expected = FREE;
    if (!__atomic_compare_exchange_n(word, &expected, HELD, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        while (__atomic_exchange_n(word, CONTENDED, __ATOMIC_ACQUIRE) != FREE)
            dwell_syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, CONTENDED);
    dwell_self.lock_depth = 1;
    return signals;
}

void dwell_unlock(uint64_t signals)
{
    if (--dwell_self.lock_depth)
        return;
    if (__atomic_exchange_n(&dwell_process.lock, FREE, __ATOMIC_RELEASE) == CONTENDED)
        dwell_syscall(SYS_futex, &dwell_process.lock, FUTEX_WAKE_PRIVATE, 1);
    dwell_signals_restore(signals);
}
