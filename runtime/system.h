/* SPDX-License-Identifier: MIT
 *
 * System calls, made without libc: they leave errno and the vector registers alone, are no
 * cancellation points, and cannot reach a replacement that the program defines. Everything here is
 * safe in a signal handler. Failure is a negated errno. */
#ifndef DWELL_SYSTEM_H
#define DWELL_SYSTEM_H

#include <sys/syscall.h>

#include "arch.h"

#define dwell_syscall(...) DWELL_SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define DWELL_SYSCALL_PADDED(number, a, b, c, d, e, f, ...) \
    dwell_arch_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* The widest that every processor has. */
#ifdef SYS_fcntl64
#define SYS_WIDE_FCNTL SYS_fcntl64
#else
#define SYS_WIDE_FCNTL SYS_fcntl
#endif

/* The kernel's, which may be narrower than libc's. */
struct dwell_timespec {
    unsigned long seconds;
    unsigned long ns;
};

struct dwell_file_status {
    uint64_t device, inode, size, mtime_ns;
};

DWELL_INLINE bool dwell_system_failed(long result)
{
    return result < 0 && result > -4096;
}

DWELL_INLINE uint64_t dwell_signal_bit(int number)
{
    return (uint64_t)1 << (number - 1);
}

/* Blocks every signal, libc's own too, and returns the previous mask. */
uint64_t dwell_signals_block(void);
void dwell_signals_change(uint64_t mask, uint64_t *previous);

DWELL_INLINE void dwell_signals_restore(uint64_t mask)
{
    dwell_signals_change(mask, NULL);
}

/* Map readable and writable memory. The second is null on failure. */
long dwell_system_try_map(size_t size, int flags, long file, uint64_t offset);
void *dwell_system_map(size_t size, int flags, long file, uint64_t offset);

/* Maps the start of a file, shared, and only to be read. */
long dwell_system_map_to_read(size_t size, long file);

/* These take any address. */
bool dwell_system_is_readable(uintptr_t address);
bool dwell_system_holds(const uint32_t *word, uint32_t value);

/* Zero if the word at `address` can be written, and -EFAULT if it cannot. */
long dwell_system_try_writing(uintptr_t address);

long dwell_system_open(long folder, const char *path, int flags);

/* Accepts an error in the place of a descriptor. */
long dwell_system_close(long file);

/* An empty path means the descriptor itself. All zero on failure. */
struct dwell_file_status dwell_system_status(long folder, const char *path);

bool dwell_system_is_file(long file, const struct dwell_file_status *known);

/* The soft limit; UINT64_MAX if there is none. */
uint64_t dwell_system_limit(int resource);

/* Writes without the signal that a closed pipe or a full file would raise. Needs signals blocked.
 */
void dwell_system_write_quietly(long file, const char *bytes, size_t size);

/* Reads the start of a file and ends it with NUL. Returns the length: zero on failure. */
size_t dwell_system_read_file(const char *path, char *buffer, size_t size);

#endif
