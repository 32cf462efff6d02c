/* Files that others have named. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <glib/gstdio.h>
#include <stdint.h>

#include "base/error.h"

/* Unless it is empty, its bytes are followed by a NUL. */
GBytes *file_read(const char *path, int most_mebibytes, GError **error);

/* The same for all paths of one file. */
static inline char *file_identity(const GStatBuf *status)
{
    return g_strdup_printf("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

static inline int64_t file_modified_ns(const GStatBuf *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 +
                     (uint64_t)status->st_mtim.tv_nsec);
}

#endif
