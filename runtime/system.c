/* SPDX-License-Identifier: MIT */
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

uint64_t dwell_signals_block(void)
{
    /* A stack that overflows while its signal is blocked ends the process, handler or none. */
    enum { STACK_NEEDED = 2048 };
    dwell_arch_hush_valgrind(1);
    (void)*((const volatile char *)__builtin_frame_address(0) - STACK_NEEDED);
    dwell_arch_hush_valgrind(-1);

    uint64_t previous = 0;
    dwell_signals_change(UINT64_MAX, &previous);
    return previous;
}

void dwell_signals_change(uint64_t mask, uint64_t *previous)
{
    dwell_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, previous, sizeof mask);
}

static long map(size_t size, int access, int flags, long file, uint64_t offset)
{
#ifdef SYS_mmap2
    return dwell_syscall(SYS_mmap2, NULL, size, access, flags, file, offset / 4096);
#else
    return dwell_syscall(SYS_mmap, NULL, size, access, flags, file, offset);
#endif
}

long dwell_system_try_map(size_t size, int flags, long file, uint64_t offset)
{
    return map(size, PROT_READ | PROT_WRITE, flags, file, offset);
}

long dwell_system_map_to_read(size_t size, long file)
{
    return map(size, PROT_READ, MAP_SHARED, file, 0);
}

void *dwell_system_map(size_t size, int flags, long file, uint64_t offset)
{
    long result = dwell_system_try_map(size, flags, file, offset);
    return dwell_system_failed(result) ? NULL : (void *)result;
}

/* Has the kernel compare the word, and then wake nobody. */
static long compare(uintptr_t address, uint32_t value)
{
    uint32_t elsewhere = 0;
    dwell_arch_hush_valgrind(1);
    long result = dwell_syscall(SYS_futex, address & ~(uintptr_t)3, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
                                &elsewhere, value);
    dwell_arch_hush_valgrind(-1);
    return result;
}

bool dwell_system_is_readable(uintptr_t address)
{
    long result = compare(address, 0);
    return result == 0 || result == -EAGAIN;
}

bool dwell_system_holds(const uint32_t *word, uint32_t value)
{
    return compare((uintptr_t)word, value) == 0;
}

long dwell_system_try_writing(uintptr_t address)
{
    /* Has the kernel add zero to the word. */
    uint32_t elsewhere = 0;
    return dwell_syscall(SYS_futex, &elsewhere, FUTEX_WAKE_OP_PRIVATE, 0, 0,
                         address & ~(uintptr_t)3, FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0));
}

long dwell_system_open(long folder, const char *path, int flags)
{
    return dwell_syscall(SYS_openat, folder, path, flags | O_CLOEXEC);
}

long dwell_system_close(long file)
{
    return file >= 0 ? dwell_syscall(SYS_close, file) : 0;
}

struct dwell_file_status dwell_system_status(long folder, const char *path)
{
    struct stat64 status;
#ifdef SYS_fstatat64
    long result = dwell_syscall(SYS_fstatat64, folder, path, &status, AT_EMPTY_PATH);
#else
    long result = dwell_syscall(SYS_newfstatat, folder, path, &status, AT_EMPTY_PATH);
#endif
    if (result < 0)
        return (struct dwell_file_status){0};
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): the kernel has filled it
    return (struct dwell_file_status){.device = status.st_dev,
                                      .inode = status.st_ino,
                                      .size = (uint64_t)status.st_size,
                                      .mtime_ns = (uint64_t)status.st_mtim.tv_sec * 1000000000 +
                                                  (uint64_t)status.st_mtim.tv_nsec};
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

bool dwell_system_is_file(long file, const struct dwell_file_status *known)
{
    struct dwell_file_status status = dwell_system_status(file, "");
    return status.device == known->device && status.inode == known->inode;
}

uint64_t dwell_system_limit(int resource)
{
    struct rlimit64 limit = {.rlim_cur = UINT64_MAX};
    dwell_syscall(SYS_prlimit64, 0, resource, NULL, &limit);
    return limit.rlim_cur;
}

void dwell_system_write_quietly(long file, const char *bytes, size_t size)
{
    long result = dwell_syscall(SYS_write, file, bytes, size);
    if (result != -EPIPE && result != -EFBIG)
        return;
    uint64_t raised = dwell_signal_bit(result == -EPIPE ? SIGPIPE : SIGXFSZ);
    struct dwell_timespec at_once = {0};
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
