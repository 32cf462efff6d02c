#include "import/capture/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/capture/byte_order.h"
#include "import/capture/threads.h"

#define LARGEST_RECORDING ((uint64_t)16 << 30)

/* A sparse file could claim any size at no cost. The runtime fills most of what it takes. */
enum { FREE_HOLE_BYTES = 1 << 20, HOLE_BYTES_PER_BYTE = 16 };

/* A name, with room for " (deleted)". */
enum { LONGEST_MODULE_NAME = NAME_MAX + 16 };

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
    if (file_size < sizeof *header)
        return fail(error, "%s is truncated: it ends inside its header" RECORDING_ADVICE, path);
    if (MIN(header->used, file_size) > LARGEST_RECORDING)
        return fail(
            error,
            "%s is larger than the limit of 16 GiB; record it with a lower DWELL_MAX_CONTEXTS",
            path);
    if (!header->version || header->used < sizeof *header || !header->tick_ns ||
        !header->counter_hz ||
        (header->start_unix_ns | header->start_ns | header->exit_ns | header->counter_hz) >> 62)
        return fail(error, "%s is damaged in its header" RECORDING_ADVICE, path);
    return true;
}

static enum recording_state open_recording(const char *path, FILE **file,
                                           struct dwell_header *header, bool *is_reversed,
                                           GError **error)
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
    *is_reversed = byte_order_adapt_header(header);
    fstat(fileno(*file), &status);
    return check_header(path, header, (uint64_t)status.st_size, error) ? RECORDING_VALID
                                                                       : RECORDING_BAD;
}

enum recording_state recording_peek(const char *path, struct dwell_header *header, GError **error)
{
    g_autoptr(FILE) file = NULL;
    bool is_reversed;
    return open_recording(path, &file, header, &is_reversed, error);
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

static bool is_path(const char *path, size_t size)
{
    if (!memchr(path, '\0', MIN(size, PATH_MAX + LONGEST_MODULE_NAME)))
        return false;
    g_autofree char *name = g_path_get_basename(path);
    return strlen(name) <= LONGEST_MODULE_NAME;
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
            !is_path(module->path, size - sizeof *module))
            continue;
        g_ptr_array_set_size(modules, (int)MAX(modules->len, module->id + 1));
        modules->pdata[module->id] = (gpointer)module;
    }
    return modules;
}

static void gather_events(Recording *recording, const Chunks *chunks)
{
    for (guint i = 0; !recording->events && i < chunks->in_order->len; i++) {
        const struct dwell_chunk *chunk = chunks->in_order->pdata[i];
        if (chunk->kind != DWELL_CHUNK_PERF_EVENTS)
            continue;
        recording->events = (const struct dwell_perf_event *)(chunk + 1);
        recording->event_count = (guint)MIN(chunk_record_count(chunk, sizeof *recording->events),
                                            DWELL_MOST_PERF_EVENTS);
    }
}

/* How many of the `used` bytes the file really has. */
static size_t size_present(int file, uint64_t used)
{
    struct stat status = {0};
    fstat(file, &status);
    off_t end = (off_t)MIN(MIN(used, LARGEST_RECORDING), (uint64_t)status.st_size), stored = 0;
    /* A file system that compresses counts too few blocks, and one that reserves them, holes. */
    for (off_t at = 0, data; at < end && (data = lseek(file, at, SEEK_DATA)) >= 0;) {
        if ((at = lseek(file, data, SEEK_HOLE)) <= data)
            break;
        stored += at - data;
    }
    stored = MAX(stored, status.st_blocks * 512);
    return (size_t)(stored ? MIN(end, FREE_HOLE_BYTES + HOLE_BYTES_PER_BYTE * stored) : end);
}

static char *read_all(int file, const struct dwell_header *header, size_t size)
{
    g_autofree char *bytes = size < sizeof *header ? NULL : g_try_malloc(size);
    if (!bytes)
        return NULL;
    *(struct dwell_header *)bytes = *header;
    errno = EIO;
    for (size_t done = sizeof *header; done < size;) {
        ssize_t more = pread(file, bytes + done, size - done, (off_t)done);
        if (more <= 0)
            return NULL;
        done += (size_t)more;
    }
    return g_steal_pointer(&bytes);
}

static char *describe_damage(const char *path, const Recording *recording, const Chunks *chunks,
                             size_t size)
{
    if (chunks->broken_at)
        return g_strdup_printf("%s is damaged at byte %zu", path, chunks->broken_at);
    if (size < recording->header->used)
        return g_strdup_printf("%s is truncated: it has %zu of %" G_GUINT64_FORMAT " bytes", path,
                               size, recording->header->used);
    for (guint i = 0; i < recording->threads->len; i++)
        if (g_array_index(recording->threads, struct recorded_thread, i).is_damaged)
            return g_strdup_printf("%s is damaged in some of its records", path);
    return NULL;
}

static bool has_calls(const Recording *recording)
{
    for (guint i = 0; i < recording->threads->len; i++)
        if (g_array_index(recording->threads, struct recorded_thread, i).edges->len > 1)
            return true;
    return false;
}

Recording *recording_read(const char *path, GError **error)
{
    g_autoptr(FILE) file = NULL;
    struct dwell_header header;
    bool is_reversed;
    if (open_recording(path, &file, &header, &is_reversed, error) != RECORDING_VALID)
        return NULL;
    size_t size = size_present(fileno(file), header.used);
    /* A running process may label and fill a chunk while it is being read, but only once. */
    g_autofree char *bytes = NULL;
    g_autoptr(Chunks) chunks = NULL;
    for (int tries = recording_is_live(path) ? 3 : 1; tries && (!chunks || chunks->broken_at);
         tries--) {
        g_clear_pointer(&chunks, chunks_free);
        g_free(bytes);
        if (!(bytes = read_all(fileno(file), &header, size))) {
            error_set(error, "cannot read %s: %s", path, g_strerror(errno));
            return NULL;
        }
        if (is_reversed)
            byte_order_adapt_chunks(bytes, size);
        chunks = chunks_index(bytes, size, header.used);
    }
    g_autoptr(Recording) recording = g_new0(Recording, 1);
    gather_events(recording, chunks);
    recording->header = (const struct dwell_header *)bytes;
    recording->modules = gather_modules(chunks);
    recording->threads = threads_gather(chunks, bytes, size);
    recording->bytes = g_steal_pointer(&bytes);
    recording->damage = describe_damage(path, recording, chunks, size);
    if (recording->damage && !has_calls(recording)) {
        error_set(error, "%s" RECORDING_ADVICE, recording->damage);
        return NULL;
    }
    return g_steal_pointer(&recording);
}

void recording_free(Recording *recording)
{
    g_ptr_array_unref(recording->modules);
    g_array_unref(recording->threads);
    g_free(recording->bytes);
    g_free(recording->damage);
    g_free(recording);
}
