/* SPDX-License-Identifier: MIT
 * What processors share whose compilers call every hook as an ordinary function. */
#ifndef DWELL_ORDINARY_H
#define DWELL_ORDINARY_H

DWELL_INLINE void dwell_arch_increment(uint64_t *count) // NOLINT(readability-non-const-parameter)
{
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

DWELL_INLINE void dwell_arch_hush_valgrind(long change)
{
    (void)change;
}

#endif
