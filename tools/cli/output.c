#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/pager.h"
#include "store/store.h"

struct output {
    int file;
    bool is_cleared;
};

/* Only regular files can be cut. */
static bool clear_once(struct output *output)
{
    struct stat status;
    if (!output->is_cleared)
        output->is_cleared = fstat(output->file, &status) == 0 &&
                             (!S_ISREG(status.st_mode) || ftruncate(output->file, 0) == 0);
    return output->is_cleared;
}

static ssize_t write_bytes(void *cookie, const char *bytes, size_t size)
{
    struct output *output = cookie;
    size_t done = 0;
    for (ssize_t step = clear_once(output); step > 0 && done < size; done += (size_t)MAX(step, 0))
        step = write(output->file, bytes + done, size - done);
    return (ssize_t)done;
}

static int close_file(void *cookie)
{
    g_autofree struct output *output = cookie;
    bool is_cleared = clear_once(output);
    return close(output->file) == 0 && is_cleared ? 0 : EOF;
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
    struct output *output = g_new(struct output, 1);
    *output = (struct output){.file = file};
    return fopencookie(output, "w",
                       (cookie_io_functions_t){.write = write_bytes, .close = close_file});
}

bool output_close(FILE *out, const char *path, GError **error)
{
    bool failed = ferror(out);
    return (fclose(out) == 0 && !failed) || fail_to_write(path, error);
}
