/* SPDX-License-Identifier: MIT */
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "descriptors.h"
#include "run.h"
#include "settings.h"
#include "system.h"
#include "warning.h"

static char path_buffer[PATH_MAX];
static uint64_t file_size;
static struct dwell_file_status identity;
static enum { LOCAL, REMOTE, COPIED } kind;
static long held = -1;

struct request {
    const char *host;
    uint32_t pid;
    size_t size;
    void *mapping;
};

static long write_at(long file, uint64_t offset, const char *bytes, size_t size)
{
    long result = dwell_syscall(SYS_lseek, file, offset, SEEK_SET);
    for (size_t done = 0; result >= 0 && done < size; done += (size_t)result)
        if (!(result = dwell_syscall(SYS_write, file, bytes + done, size - done)))
            return -ENOSPC;
    return result < 0 ? result : 0;
}

static long write_zeros(long file, size_t size)
{
    static char zeros[65536];
    long error = 0;
    for (size_t done = 0; !error && done < size; done += sizeof zeros)
        error = write_at(file, file_size + done, zeros, sizeof zeros);
    /* A server may refuse them only now. */
    return error ? error : dwell_syscall(SYS_fdatasync, file);
}

static long reserve(long file, size_t size)
{
    /* Going past this limit would send the program SIGXFSZ. */
    if (file_size + size > dwell_system_limit(RLIMIT_FSIZE) || file_size + size > LONG_MAX)
        return -EFBIG;
    long result =
        sizeof(long) == 8 ? dwell_syscall(SYS_fallocate, file, 0, file_size, size) : -ENOSYS;
    if (result != -EOPNOTSUPP && result != -ENOSYS)
        return result;
    if (kind == LOCAL)
        kind = REMOTE;
    return write_zeros(file, size);
}

static long map(long file, size_t size)
{
    if (kind != COPIED) {
        long result = dwell_system_try_map(size, MAP_SHARED, file, file_size);
        if (!dwell_system_failed(result) || result == -ENOMEM || file_size)
            return result;
        kind = COPIED;
    }
    return dwell_system_try_map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* A thread of the program may close any descriptor at any time, and open a file under its number.
 */
static long append(long file, struct request *request)
{
    long result = file < 0 ? file : reserve(file, request->size);
    if (result || dwell_system_failed(result = map(file, request->size)))
        return result;
    if (!dwell_system_is_file(file, &identity)) {
        dwell_syscall(SYS_munmap, result, request->size);
        return -EBADF;
    }
    request->mapping = (void *)result;
    file_size += request->size;
    return 0;
}

/* Images that one process number has had, by exec or by reuse, get a file each. */
static long create_in(long run, struct dwell_text *path, uint32_t pid)
{
    dwell_text_add(path, "/");
    size_t name = path->length;
    long file = -EEXIST;
    for (uint64_t image = 1; file == -EEXIST; image++) {
        dwell_text_truncate(path, name);
        dwell_text_add_number(path, pid);
        dwell_text_add(path, "-");
        dwell_text_add_number(path, image);
        dwell_text_add(path, DWELL_RECORDING_SUFFIX);
        if (path->overflowed)
            return -ENAMETOOLONG;
        file = dwell_syscall(SYS_openat, run, path->bytes + name,
                             O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                             dwell_settings.privileged ? 0600 : 0666);
    }
    return file;
}

/* Whether a mapping of the file is the file, for every reader that it can have. */
static bool is_local(long file)
{
    enum { ZFS_SUPER_MAGIC = 0x2fc12fc1 };
    static const uint32_t types[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                     TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                                     ZFS_SUPER_MAGIC};
    static struct statfs status;
    for (size_t i = dwell_syscall(SYS_fstatfs, file, &status) < 0 ? 0 : dwell_count_of(types); i--;)
        if ((uint32_t)status.f_type == types[i])
            return true;
    return false;
}

static long create(void *data)
{
    struct request *request = data;
    struct dwell_text path = dwell_text_in(path_buffer, sizeof path_buffer);
    long run = dwell_run_open(request->host, request->pid, &path);
    long file = run < 0 ? run : create_in(run, &path, request->pid);
    dwell_system_close(run);
    if (file < 0)
        return file;
    identity = dwell_system_status(file, "");
    kind = is_local(file) ? LOCAL : REMOTE;
    /* The mapping keeps this lock until the process ends, which tells readers that it runs. */
    struct flock64 lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    dwell_syscall(SYS_WIDE_FCNTL, file, F_OFD_SETLK, &lock);
    long error = append(file, request);
    dwell_system_close(file);
    return error;
}

static long reopen(void)
{
    long file = dwell_system_open(AT_FDCWD, path_buffer, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (file >= 0 && dwell_system_is_file(file, &identity))
        return file;
    dwell_system_close(file);
    if (held >= 0 && dwell_system_is_file(held, &identity))
        return dwell_syscall(SYS_WIDE_FCNTL, held, F_DUPFD_CLOEXEC, 0);
    return file < 0 ? file : -ENOENT;
}

static long extend(void *request)
{
    long file = reopen();
    long error = append(file, request);
    dwell_system_close(file);
    return error;
}

static bool attempt(long (*work)(void *data), void *data, const char *consequence)
{
    long error = dwell_descriptors_run(work, data);
    if (error)
        dwell_warning_give(path_buffer, error, consequence);
    return !error;
}

void *dwell_file_create(const char *host, size_t size)
{
    dwell_warning_prepare();
    if (held >= 0 && dwell_system_is_file(held, &identity))
        dwell_system_close(held);
    held = -1;
    file_size = 0;
    struct request request = {host, (uint32_t)dwell_syscall(SYS_getpid), size, NULL};
    attempt(create, &request, "this run is not profiled");
    return request.mapping;
}

void *dwell_file_extend(size_t size)
{
    struct request request = {.size = size};
    attempt(extend, &request, "the profile will be incomplete");
    return request.mapping;
}

bool dwell_file_is_copied(void)
{
    return kind == COPIED;
}

static long copy(void *last)
{
    long file = reopen(), error = file < 0 ? file : 0;
    for (const struct dwell_segment *segment = last; segment && !error; segment = segment->previous)
        error = write_at(file, segment->offset, segment->bytes,
                         segment->taken < segment->size ? segment->taken : segment->size);
    long late_error = dwell_system_close(file);
    return error ? error : late_error;
}

bool dwell_file_flush(const struct dwell_segment *last)
{
    if (kind == COPIED)
        return attempt(copy, (void *)last, "the profile will be incomplete");
    for (; kind == REMOTE && last; last = last->previous)
        dwell_syscall(SYS_msync, last->bytes, last->size, MS_SYNC);
    return true;
}

/* It gets a high number, so that the program's descriptors have the ones that they would have. */
void dwell_file_hold(void)
{
    enum { HIGH = 1023 };
    if (held >= 0 && dwell_system_is_file(held, &identity))
        return;
    uint64_t last = dwell_system_limit(RLIMIT_NOFILE) - 1;
    long file = reopen();
    held = file < 0
               ? -1
               : dwell_syscall(SYS_WIDE_FCNTL, file, F_DUPFD_CLOEXEC, last < HIGH ? last : HIGH);
    dwell_system_close(file);
}
