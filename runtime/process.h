/* SPDX-License-Identifier: MIT
 * The start and end of recording in a process. */
#ifndef DWELL_PROCESS_H
#define DWELL_PROCESS_H

#include "arch.h"

enum dwell_state { DWELL_NOT_STARTED, DWELL_RECORDING, DWELL_FAILED };

/* Has a page to itself, which the kernel zeroes in the child of any kind of fork. So a child
 * never writes to its parent's recording, and never inherits a held lock. */
struct dwell_process {
    _Alignas(DWELL_ARCH_LARGEST_PAGE) const volatile uint64_t *tick_word; /* may be null */
    enum dwell_state state;
    uint32_t lock;
};

extern struct dwell_process dwell_process __attribute__((visibility("hidden")));

/* Starts recording unless that has been tried. Needs the lock, and calls libc. */
void dwell_process_start(void);

/* Notes an end that runs no destructors. */
void dwell_process_exit_at_once(int code);

/* Counts from 1, and differs between a parent and its forked child. */
extern uint32_t dwell_process_generation __attribute__((visibility("hidden")));

#endif
