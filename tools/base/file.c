#include "base/file.h"

#include <errno.h>

GBytes *file_read(const char *path, int most_mebibytes, GError **error)
{
    GStatBuf status;
    char *text = NULL;
    gsize size = 0;
    if (g_stat(path, &status) != 0)
        error_set(error, "%s", g_strerror(errno));
    else if (!S_ISREG(status.st_mode) || status.st_size > (off_t)most_mebibytes << 20)
        error_set(error, "it is no regular file of up to %d MiB", most_mebibytes);
    /* The kernel's own files claim to be empty, and may never end. */
    else if (!status.st_size || g_file_get_contents(path, &text, &size, error))
        return g_bytes_new_take(text, size);
    return NULL;
}
