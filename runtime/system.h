/* SPDX-License-Identifier: MIT
 *
 * System calls, made without libc: they leave errno and the vector registers alone, are no
 * cancellation points, and cannot reach a replacement that the program defines. Everything here is
 * safe in a signal handler. Failure is a negated errno. */
#ifndef DWELL_SYSTEM_H
#define DWELL_SYSTEM_H

#include <stddef.h>
#include <sys/syscall.h>

#include "arch.h"

#define dwell_syscall(...) DWELL_SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define DWELL_SYSCALL_PADDED(number, a, b, c, d, e, f, ...) \
    dwell_arch_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* Blocks every signal, libc's own too, and returns the previous mask. */
uint64_t dwell_signals_block(void);
void dwell_signals_restore(uint64_t mask);

/* Maps readable and writable memory; null on failure. */
void *dwell_system_map(size_t size, int flags, long file, uint64_t offset);

bool dwell_system_is_readable(uintptr_t address);

long dwell_system_open(long folder, const char *path, int flags);
void dwell_system_close(long file);

/* Writes without the signal that a closed pipe or a full file would raise. Needs signals blocked.
 */
void dwell_system_write_quietly(long file, const char *bytes, size_t size);

/* Reads the start of a file and ends it with NUL. Returns the length: zero on failure. */
size_t dwell_system_read_file(const char *path, char *buffer, size_t size);

#endif
