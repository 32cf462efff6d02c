/* SPDX-License-Identifier: MIT */
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>

uint64_t dwell_signals_block(void)
{
    uint64_t all = UINT64_MAX, previous = 0;
    dwell_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &previous, sizeof all);
    return previous;
}

void dwell_signals_restore(uint64_t mask)
{
    dwell_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

void *dwell_system_map(size_t size, int flags, long file, uint64_t offset)
{
    long result = dwell_syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, flags, file, offset);
    return result < 0 && result > -4096 ? NULL : (void *)result;
}

bool dwell_system_is_readable(uintptr_t address)
{
    /* Has the kernel compare the word, and then wake nobody. */
    uint32_t elsewhere = 0;
    dwell_arch_hush_valgrind(1);
    long result = dwell_syscall(SYS_futex, address & ~(uintptr_t)3, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
                                &elsewhere, 0);
    dwell_arch_hush_valgrind(-1);
    return result == 0 || result == -EAGAIN;
}

long dwell_system_open(long folder, const char *path, int flags)
{
    return dwell_syscall(SYS_openat, folder, path, flags | O_CLOEXEC);
}

void dwell_system_close(long file)
{
    if (file >= 0)
        dwell_syscall(SYS_close, file);
}

void dwell_system_write_quietly(long file, const char *bytes, size_t size)
{
    long result = dwell_syscall(SYS_write, file, bytes, size);
    if (result != -EPIPE && result != -EFBIG)
        return;
    uint64_t raised = 1ULL << ((result == -EPIPE ? SIGPIPE : SIGXFSZ) - 1);
    struct timespec at_once = {0};
    dwell_syscall(SYS_rt_sigtimedwait, &raised, NULL, &at_once, sizeof raised);
}

size_t dwell_system_read_file(const char *path, char *buffer, size_t size)
{
    long file = dwell_system_open(AT_FDCWD, path, O_RDONLY);
    long length = file < 0 ? 0 : dwell_syscall(SYS_read, file, buffer, size - 1);
    dwell_system_close(file);
    if (length < 0)
        length = 0;
    buffer[length] = '\0';
    return (size_t)length;
}
