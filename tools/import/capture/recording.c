#include "import/capture/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/capture/threads.h"

#define LARGEST_RECORDING ((uint64_t)16 << 30)
#define RECORD_AGAIN "; copy it again, or run the program again"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static bool check_header(const char *path, const struct dwell_header *header, uint64_t file_size,
                         GError **error)
{
    size_t compared = MIN(file_size, sizeof header->magic);
    if (memcmp(header->magic, DWELL_RECORDING_MAGIC, compared) != 0)
        return fail(error,
                    "%s is not a dwell recording; name the folder that the program left, such "
                    "as " DWELL_DEFAULT_FOLDER,
                    path);
    if (header->version > DWELL_RECORDING_VERSION)
        return fail(
            error,
            "%s has format version %u, from a newer dwell; this one reads up to %d, so upgrade it",
            path, header->version, DWELL_RECORDING_VERSION);
    if (file_size < sizeof *header || file_size < header->used)
        return fail(error,
                    "%s is truncated: it has %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
                    " bytes" RECORD_AGAIN,
                    path, file_size, MAX(header->used, sizeof *header));
    if (header->used > LARGEST_RECORDING)
        return fail(
            error,
            "%s is larger than the limit of 16 GiB; record it with a lower DWELL_MAX_CONTEXTS",
            path);
    if (!header->version || header->used < sizeof *header || !header->tick_ns ||
        !header->counter_hz ||
        (header->start_unix_ns | header->start_ns | header->exit_ns | header->counter_hz) >> 62)
        return fail(error, "%s is damaged in its header" RECORD_AGAIN, path);
    return true;
}

static enum recording_state open_recording(const char *path, FILE **file,
                                           struct dwell_header *header, GError **error)
{
    static const char no_magic[sizeof header->magic];
    *header = (struct dwell_header){0};
    struct stat status;
    errno = 0;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !(*file = fopen(path, "rbe"))) {
        error_set(error, "cannot read %s: %s", path,
                  errno ? g_strerror(errno) : "it is not a regular file");
        return RECORDING_BAD;
    }
    /* The file may grow, so its size is taken after the header. */
    size_t size = fread(header, 1, sizeof *header, *file);
    if (size == 0 || memcmp(header->magic, no_magic, sizeof no_magic) == 0) {
        error_set(error,
                  "%s is empty: its process stopped, or the disk filled, before recording began; "
                  "run the program again",
                  path);
        return RECORDING_UNSTARTED;
    }
    fstat(fileno(*file), &status);
    return check_header(path, header, (uint64_t)status.st_size, error) ? RECORDING_VALID
                                                                       : RECORDING_BAD;
}

enum recording_state recording_peek(const char *path, struct dwell_header *header, GError **error)
{
    g_autoptr(FILE) file = NULL;
    return open_recording(path, &file, header, error);
}

bool recording_is_live(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct flock probe = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool is_locked = fcntl(file, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
    close(file);
    return is_locked;
}

static GPtrArray *gather_modules(const Chunks *chunks)
{
    GPtrArray *modules = g_ptr_array_new();
    g_ptr_array_add(modules, NULL);
    for (guint i = 0; i < chunks->in_order->len; i++) {
        const struct dwell_chunk *chunk = chunks->in_order->pdata[i];
        const struct dwell_module *module = (const struct dwell_module *)(chunk + 1);
        size_t size = chunk->size - sizeof *chunk;
        if (chunk->kind != DWELL_CHUNK_MODULE || size <= sizeof *module || !module->id ||
            module->id > UINT16_MAX || module->build_id_size > sizeof module->build_id ||
            !memchr(module->path, '\0', size - sizeof *module))
            continue;
        g_ptr_array_set_size(modules, (int)MAX(modules->len, module->id + 1));
        modules->pdata[module->id] = (gpointer)module;
    }
    return modules;
}

static char *read_all(FILE *file, const struct dwell_header *header)
{
    g_autofree char *bytes = g_try_malloc(header->used);
    size_t rest = header->used - sizeof *header;
    if (!bytes || fseek(file, sizeof *header, SEEK_SET) != 0 ||
        fread(bytes + sizeof *header, 1, rest, file) != rest)
        return NULL;
    *(struct dwell_header *)bytes = *header;
    return g_steal_pointer(&bytes);
}

Recording *recording_read(const char *path, GError **error)
{
    g_autoptr(FILE) file = NULL;
    struct dwell_header header;
    if (open_recording(path, &file, &header, error) != RECORDING_VALID)
        return NULL;
    /* A running process may label and fill a chunk while it is being read, but only once. */
    g_autofree char *bytes = NULL;
    g_autoptr(Chunks) chunks = NULL;
    size_t bad_offset = 0;
    for (int tries = recording_is_live(path) ? 3 : 1; tries && !chunks; tries--) {
        g_free(bytes);
        if (!(bytes = read_all(file, &header))) {
            error_set(error, "cannot read %s: %s", path, g_strerror(errno));
            return NULL;
        }
        chunks = chunks_index(bytes, header.used, &bad_offset);
    }
    if (!chunks) {
        error_set(error, "%s is damaged at byte %zu" RECORD_AGAIN, path, bad_offset);
        return NULL;
    }
    Recording *recording = g_new(Recording, 1);
    recording->header = (const struct dwell_header *)bytes;
    recording->modules = gather_modules(chunks);
    recording->threads = threads_gather(chunks, bytes, header.used);
    recording->bytes = g_steal_pointer(&bytes);
    return recording;
}

void recording_free(Recording *recording)
{
    g_ptr_array_unref(recording->modules);
    g_array_unref(recording->threads);
    g_free(recording->bytes);
    g_free(recording);
}
