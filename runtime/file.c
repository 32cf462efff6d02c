/* SPDX-License-Identifier: MIT */
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run.h"
#include "settings.h"
#include "system.h"

struct identity {
    uint64_t device, inode;
};

static char path_buffer[PATH_MAX];
static uint64_t file_size;
static struct identity file_identity, stderr_identity;

static struct identity identify(long file)
{
    struct stat status;
    status.st_dev = status.st_ino = 0;
    dwell_syscall(SYS_fstat, file, &status);
    return (struct identity){status.st_dev, status.st_ino};
}

static bool is_same(long file, struct identity known)
{
    struct identity identity = identify(file);
    return identity.device == known.device && identity.inode == known.inode;
}

static const char *describe(long error)
{
    static const struct {
        int number;
        const char *text;
    } causes[] = {
        {ENOSPC, "the disk is full"},
        {EDQUOT, "the disk quota is used up"},
        {EFBIG, "the limit on file size is too low"},
        {EROFS, "the file system is read-only"},
        {EACCES, "permission denied"},
        {EPERM, "permission denied"},
        {ENOENT, "a folder on that path is missing"},
        {ENOTDIR, "it is a file or a symbolic link, not a folder"},
        {EMFILE, "the program has no descriptor left"},
        {ENOMEM, "it cannot be mapped into memory"},
    };
    for (size_t i = 0; i < dwell_count_of(causes); i++)
        if (causes[i].number == -error)
            return causes[i].text;
    return "the file system refuses";
}

static void warn(long error, const char *consequence)
{
    static char buffer[PATH_MAX + 256];
    static bool warned;
    /* The program may have put a file of its own in the place of standard error. */
    if (warned || !is_same(STDERR_FILENO, stderr_identity))
        return;
    warned = true;
    const char *parts[] = {"dwell: cannot write ",
                           path_buffer,
                           ": ",
                           describe(error),
                           "; ",
                           consequence,
                           ". Set ",
                           DWELL_OUTPUT_VARIABLE,
                           " to another folder.\n"};
    struct dwell_text message = dwell_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < dwell_count_of(parts); i++)
        dwell_text_add(&message, parts[i]);
    dwell_system_write_quietly(STDERR_FILENO, buffer, message.length);
}

static long write_zeros(long file, size_t size)
{
    static char zeros[65536];
    for (size_t done = 0; done < size;) {
        size_t piece = size - done < sizeof zeros ? size - done : sizeof zeros;
        long written = dwell_syscall(SYS_pwrite64, file, zeros, piece, file_size + done);
        if (written <= 0)
            return written ? written : -ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

static long reserve(long file, size_t size)
{
    /* Going past this limit would send the program SIGXFSZ. */
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    dwell_syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    if (file_size + size > limit.rlim_cur)
        return -EFBIG;
    long result = dwell_syscall(SYS_fallocate, file, 0, file_size, size);
    return result == -EOPNOTSUPP ? write_zeros(file, size) : result;
}

/* Takes over `file`, which may be an error instead. */
static void *append(long file, size_t size, const char *consequence)
{
    long error = file < 0 ? file : reserve(file, size);
    void *mapping = error ? NULL : dwell_system_map(size, MAP_SHARED, file, file_size);
    dwell_system_close(file);
    if (mapping)
        file_size += size;
    else
        warn(error ? error : -ENOMEM, consequence);
    return mapping;
}

/* Images that one process number has had, by exec or by reuse, get a file each. */
static long create_in(long run, struct dwell_text *path)
{
    dwell_text_add(path, "/");
    size_t name = path->length;
    long file = -EEXIST;
    for (uint64_t image = 1; file == -EEXIST; image++) {
        dwell_text_truncate(path, name);
        dwell_text_add_number(path, (uint64_t)dwell_syscall(SYS_getpid));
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

void *dwell_file_create(const char *host, size_t size)
{
    stderr_identity = identify(STDERR_FILENO);
    struct dwell_text path = dwell_text_in(path_buffer, sizeof path_buffer);
    long run = dwell_run_open(host, &path);
    long file = run < 0 ? run : create_in(run, &path);
    dwell_system_close(run);
    if (file >= 0) {
        file_identity = identify(file);
        /* The mapping keeps this lock until the process ends, which tells readers that it runs. */
        struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
        dwell_syscall(SYS_fcntl, file, F_OFD_SETLK, &lock);
    }
    file_size = 0;
    return append(file, size, "this run is not profiled");
}

void *dwell_file_extend(size_t size)
{
    long file = dwell_system_open(AT_FDCWD, path_buffer, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (file >= 0 && !is_same(file, file_identity)) {
        dwell_system_close(file);
        file = -ENOENT;
    }
    return append(file, size, "the profile will be incomplete");
}
