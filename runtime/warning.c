/* SPDX-License-Identifier: MIT */
#include "warning.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "system.h"
#include "text.h"

static struct dwell_file_status standard_error;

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

void dwell_warning_prepare(void)
{
    if (!standard_error.inode)
        standard_error = dwell_system_status(STDERR_FILENO, "");
}

void dwell_warning_give(const char *path, long error, const char *consequence)
{
    static char buffer[PATH_MAX + 256];
    static bool warned;
    /* The program may have put a file of its own in the place of standard error. */
    if (warned || !dwell_system_is_file(STDERR_FILENO, &standard_error))
        return;
    warned = true;
    const char *parts[] = {"dwell: cannot write ",
                           path,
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
