#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/pager.h"
#include "store/store.h"

/* Nothing has been written while the position is at the start. Only regular files can be cut. */
static bool clear(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 &&
           (!S_ISREG(status.st_mode) || lseek(file, 0, SEEK_CUR) != 0 || ftruncate(file, 0) == 0);
}

static ssize_t write_bytes(void *file, const char *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t step = clear(GPOINTER_TO_INT(file)); step > 0 && done < size;
         done += (size_t)MAX(step, 0))
        step = write(GPOINTER_TO_INT(file), bytes + done, size - done);
    return (ssize_t)done;
}

static int close_file(void *file)
{
    bool is_clear = clear(GPOINTER_TO_INT(file));
    return close(GPOINTER_TO_INT(file)) == 0 && is_clear ? 0 : EOF;
}

static bool fail_to_write(const char *path, GError **error)
{
    return fail(error, "cannot write %s: %s", path ? path : "the output", g_strerror(errno));
}

FILE *output_open(const char *path, GError **error)
{
    if (!path) {
        pager_start();
        return stdout;
    }
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && store_is_database(path)) {
        error_set(error, "writing there would overwrite the database %s; name another file", path);
        return NULL;
    }
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        fail_to_write(path, error);
        return NULL;
    }
    return fopencookie(GINT_TO_POINTER(file), "w",
                       (cookie_io_functions_t){.write = write_bytes, .close = close_file});
}

bool output_close(FILE *out, const char *path, GError **error)
{
    bool failed = ferror(out);
    return (fclose(out) == 0 && !failed) || fail_to_write(path, error);
}
