/* SPDX-License-Identifier: MIT
 *
 * Without `dwell run`, a run is named after its job, or else its topmost instrumented process.
 * Descendants find it
 * by looking for a folder named after one of their ancestors, which leaves the program's
 * environment untouched. */
#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>

#include "clock.h"
#include "settings.h"
#include "system.h"

enum { FOLDER_FLAGS = O_PATH | O_DIRECTORY | O_NOFOLLOW, MAX_ANCESTORS = 64 };

/* A forked child finds this filled in. */
static char run_name[NAME_MAX + 1];

struct process_status {
    uint32_t parent;
    uint64_t start; /* with the boot, tells apart processes that had the same number */
};

static bool read_status(uint32_t pid, struct process_status *result)
{
    enum { STATE_TO_PARENT = 2, PARENT_TO_START = 18 };
    char path[48], status[512];
    struct dwell_text text = dwell_text_in(path, sizeof path);
    dwell_text_add(&text, "/proc/");
    dwell_text_add_number(&text, pid);
    /* QEMU makes up the one for the process itself. */
    dwell_text_add(&text, "/task/");
    dwell_text_add_number(&text, pid);
    dwell_text_add(&text, "/stat");
    const char *cursor = status + dwell_system_read_file(path, status, sizeof status);
    while (cursor > status && *cursor != ')')
        cursor--;
    if (cursor == status)
        return false;
    cursor = dwell_text_skip_fields(cursor, STATE_TO_PARENT);
    const char *start = dwell_text_skip_fields(cursor, PARENT_TO_START);
    result->start = dwell_text_take_number(&start, 10);
    result->parent = (uint32_t)dwell_text_take_number(&cursor, 10);
    return true;
}

void dwell_run_list_ancestors(uint32_t *pids, size_t count)
{
    struct process_status status = {.parent = (uint32_t)dwell_syscall(SYS_getppid)};
    for (size_t i = 0; i < count; i++) {
        pids[i] = status.parent;
        if (i + 1 == count || status.parent <= 1 || !read_status(status.parent, &status))
            break;
    }
}

/* Names the run that would have `*pid` at its top, and replaces `*pid` with its parent. */
static bool name_after(uint32_t *pid, const char *host, const char *boot)
{
    struct process_status status;
    if (!read_status(*pid, &status))
        return false;
    struct dwell_text text = dwell_text_in(run_name, sizeof run_name);
    dwell_text_add(&text, DWELL_RUN_PREFIX);
    dwell_text_add(&text, host);
    dwell_text_add(&text, "-");
    dwell_text_add_number(&text, *pid);
    dwell_text_add(&text, "-");
    dwell_text_add(&text, boot);
    dwell_text_add_number(&text, status.start);
    *pid = status.parent;
    return true;
}

static void name_after_ancestry(long folder, const char *host, uint32_t self)
{
    char boot[7];
    dwell_system_read_file("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
    uint32_t pid = self;
    for (int i = 0; i < MAX_ANCESTORS && pid && name_after(&pid, host, boot); i++)
        if (dwell_syscall(SYS_faccessat, folder, run_name, F_OK) == 0)
            return;
    if (name_after(&self, host, boot))
        return;
    struct dwell_text text = dwell_text_in(run_name, sizeof run_name);
    dwell_text_add(&text, DWELL_RUN_PREFIX);
    dwell_text_add_number(&text, dwell_clock_read(CLOCK_REALTIME));
}

static void name_after_job(long folder)
{
    const uint64_t longest_start_ns = 600000000000;
    for (uint64_t id = dwell_settings.job.id;; id++) {
        struct dwell_text name = dwell_text_in(run_name, sizeof run_name);
        dwell_text_add(&name, DWELL_RUN_PREFIX "job-");
        dwell_text_add_number(&name, id);
        uint64_t changed_ns = dwell_system_status(folder, run_name).mtime_ns;
        if (!dwell_settings.job.recurs || !changed_ns ||
            changed_ns + longest_start_ns > dwell_clock_read(CLOCK_REALTIME))
            return;
    }
}

static long make_and_open(long parent, const char *name)
{
    long made = dwell_syscall(SYS_mkdirat, parent, name, 0777);
    long folder = dwell_system_open(parent, name, FOLDER_FLAGS);
    return folder == -ENOENT && made < 0 ? made : folder;
}

long dwell_run_open(const char *host, uint32_t pid, struct dwell_text *path)
{
    dwell_text_add(path, dwell_settings.folder);
    long folder = make_and_open(AT_FDCWD, dwell_settings.folder);
    if (folder < 0)
        return folder;
    if (*dwell_settings.run) {
        struct dwell_text name = dwell_text_in(run_name, sizeof run_name);
        dwell_text_add(&name, DWELL_RUN_PREFIX);
        dwell_text_add(&name, dwell_settings.run);
    } else if (!*run_name && dwell_settings.job.id) {
        name_after_job(folder);
    } else if (!*run_name) {
        name_after_ancestry(folder, host, pid);
    }
    long run = make_and_open(folder, run_name);
    dwell_system_close(folder);
    dwell_text_add(path, "/");
    dwell_text_add(path, run_name);
    return run;
}
