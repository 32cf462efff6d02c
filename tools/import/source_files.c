#include "import/source_files.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define ADVICE "say where it is with 'dwell import --search FOLDER' or '--map OLD=NEW'"

enum { LARGEST_SOURCE_MEBIBYTES = 30, MOST_BYTES = 512 << 20 };

struct copy {
    GBytes *bytes;
    int64_t modified_ns;
};

struct snapshot {
    GHashTable *copies; /* by the printable path */
    gsize size;
};

struct source_files {
    Profile *profile;
    const Locator *locator;
    const Snapshot *snapshot;
    int64_t built_ns;
    GHashTable *indices; /* a path, or "device inode" -> index + 1 */
    gsize size;
};

GBytes *source_files_read(const char *path, GError **error)
{
    return file_read(path, LARGEST_SOURCE_MEBIBYTES, error);
}

static struct copy copy_of(const char *path, GError **error)
{
    struct copy copy = {source_files_read(path, error), 0};
    GStatBuf status;
    if (g_stat(path, &status) == 0)
        copy.modified_ns = file_modified_ns(&status);
    return copy;
}

static void free_copy(gpointer data)
{
    struct copy *copy = data;
    g_bytes_unref(copy->bytes);
    g_free(copy);
}

Snapshot *snapshot_new(void)
{
    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->copies = g_hash_table_new_full(hash_text, g_str_equal, g_free, free_copy);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    g_hash_table_unref(snapshot->copies);
    g_free(snapshot);
}

static void add_copy(Snapshot *snapshot, const char *path, struct copy copy)
{
    g_hash_table_insert(snapshot->copies, text_printable(path), g_memdup2(&copy, sizeof copy));
    snapshot->size += g_bytes_get_size(copy.bytes);
}

void snapshot_add_file(Snapshot *snapshot, const char *path)
{
    struct copy copy = snapshot->size < MOST_BYTES ? copy_of(path, NULL) : (struct copy){0};
    if (copy.bytes)
        add_copy(snapshot, path, copy);
}

void snapshot_add_profile(Snapshot *snapshot, const Profile *profile)
{
    for (int i = 0; i < profile_count(profile, texts); i++) {
        const struct text *text = profile_text(profile, i);
        const struct source *source = profile_source(profile, text->source);
        add_copy(snapshot, source->path,
                 (struct copy){g_bytes_ref(text->bytes),
                               source->remark ? profile_run(profile, 0)->started_unix_ns : 0});
    }
}

SourceFiles *source_files_new(Profile *profile, const Locator *locator, const Snapshot *snapshot,
                              int64_t built_ns)
{
    SourceFiles *files = g_new(SourceFiles, 1);
    *files = (SourceFiles){profile, locator, snapshot, built_ns, hash_text_table_new(), 0};
    return files;
}

void source_files_free(SourceFiles *files)
{
    g_hash_table_unref(files->indices);
    g_free(files);
}

/* A file that the user has pointed to is taken on their word, whatever its age. */
static struct copy find_copy(const SourceFiles *files, const char *path, const char *shown,
                             GError **error)
{
    if (files->size > MOST_BYTES) {
        error_set(error, "the sources are past the limit of 512 MiB");
        return (struct copy){0};
    }
    g_autofree char *named = locate_named_source(files->locator, path);
    if (named)
        return (struct copy){source_files_read(named, error), 0};
    const struct copy *kept =
        files->snapshot ? g_hash_table_lookup(files->snapshot->copies, shown) : NULL;
    return kept ? (struct copy){g_bytes_ref(kept->bytes), kept->modified_ns} : copy_of(path, error);
}

static int add_source(SourceFiles *files, const char *path)
{
    Profile *profile = files->profile;
    g_autofree char *mapped = locate_mapped(files->locator, path);
    struct source source = {.path = profile_keep(profile, mapped)};
    g_autoptr(GError) error = NULL;
    struct copy copy = find_copy(files, path, source.path, &error);
    g_autoptr(GBytes) bytes = copy.bytes;
    g_autofree char *remark = NULL;
    if (!bytes) {
        g_assert(error);
        remark = g_strdup_printf("could not be read (%s); " ADVICE, error->message);
    } else if (copy.modified_ns > MAX(files->built_ns, profile_run(profile, 0)->started_unix_ns)) {
        remark = g_strdup("was changed after the run began; if you have it as it was, " ADVICE);
    } else {
        if (copy.modified_ns > files->built_ns)
            remark = g_strdup("was changed after the program was built, so lines may have moved");
        files->size += g_bytes_get_size(bytes);
        profile_add_text(profile, (struct text){profile_count(profile, sources),
                                                profile_keep_bytes(profile, g_bytes_ref(bytes))});
    }
    source.remark = profile_keep(profile, remark);
    return profile_add_source(profile, source);
}

static int index_of(const SourceFiles *files, const char *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(files->indices, key)) - 1;
}

/* The compiler and gcov may reach one file by different paths. */
int source_files_add(SourceFiles *files, const char *path)
{
    int index = path ? index_of(files, path) : NONE;
    if (!path || index != NONE)
        return index;
    GStatBuf status;
    char *identity = g_stat(path, &status) == 0 ? file_identity(&status) : g_strdup(path);
    if ((index = index_of(files, identity)) == NONE)
        index = add_source(files, path);
    g_hash_table_insert(files->indices, identity, GINT_TO_POINTER(index + 1));
    g_hash_table_insert(files->indices, g_strdup(path), GINT_TO_POINTER(index + 1));
    return index;
}
