/* SPDX-License-Identifier: MIT
 * The one lock, for rare changes to what threads share. */
#ifndef DWELL_LOCK_H
#define DWELL_LOCK_H

#include <stdint.h>

/* May be nested. Blocks signals while the lock is held; pass the result to dwell_unlock. */
uint64_t dwell_lock(void);
void dwell_unlock(uint64_t signals);

/* The same, for a caller that has blocked signals itself. */
void dwell_lock_with_signals_blocked(void);
void dwell_unlock_with_signals_blocked(void);

#endif
