#include "import/locate.h"

#include <string.h>

char *locate_build_id(const struct dwell_module *module)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < module->build_id_size; i++)
        g_string_append_printf(text, "%02x", module->build_id[i]);
    return g_string_free(text, text->len == 0);
}

struct locator {
    const struct whereabouts *whereabouts;
    GHashTable *files; /* "device inode" -> struct file */
};

/* Many paths may lead to one. It is held open only once it has been asked for. */
struct file {
    GBytes *build_id;
    bool is_binary;
    Binary *binary;
};

static void free_file(gpointer data)
{
    struct file *file = data;
    g_clear_pointer(&file->build_id, g_bytes_unref);
    g_clear_pointer(&file->binary, binary_close);
    g_free(file);
}

Locator *locator_new(const struct whereabouts *whereabouts)
{
    Locator *locator = g_new(Locator, 1);
    *locator =
        (Locator){whereabouts, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file)};
    return locator;
}

void locator_free(Locator *locator)
{
    g_hash_table_unref(locator->files);
    g_free(locator);
}

char *locate_mapped(const Locator *locator, const char *path)
{
    for (char **map = locator->whereabouts->maps; map && *map; map++) {
        const char *replacement = strchr(*map, '=') + 1;
        size_t length = (size_t)(replacement - 1 - *map);
        while (length && (*map)[length - 1] == '/')
            length--;
        if (strncmp(path, *map, length) == 0 && (path[length] == '/' || !path[length])) {
            g_autofree char *joined =
                g_build_filename(*replacement ? replacement : ".", path + length, NULL);
            return g_canonicalize_filename(joined, NULL);
        }
    }
    return g_strdup(path);
}

char *locate_below(char **folders, const char *path)
{
    for (; folders && *folders && *path; folders++) {
        for (const char *rest = path; rest; rest = strchr(rest + 1, '/')) {
            g_autofree char *candidate = g_build_filename(*folders, rest, NULL);
            if (g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&candidate);
        }
    }
    return NULL;
}

char *locate_named_source(const Locator *locator, const char *path)
{
    const struct whereabouts *whereabouts = locator->whereabouts;
    g_autofree char *mapped = locate_mapped(locator, path);
    if (strcmp(mapped, path) != 0)
        return g_steal_pointer(&mapped);
    g_autofree char *rooted =
        whereabouts->sysroot ? g_build_filename(whereabouts->sysroot, path, NULL) : NULL;
    if (rooted && g_file_test(rooted, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&rooted);
    return locate_below(whereabouts->search, path);
}

static struct file *examine(Locator *locator, const char *path, const GStatBuf *status)
{
    char *key = file_identity(status);
    struct file *file = g_hash_table_lookup(locator->files, key);
    if (file) {
        g_free(key);
        return file;
    }
    g_autoptr(Binary) binary = binary_open(path, NULL);
    file = g_new(struct file, 1);
    *file = (struct file){binary ? binary_build_id(binary) : NULL, binary, NULL};
    g_hash_table_insert(locator->files, key, file);
    return file;
}

static bool is_same(const struct dwell_module *module, const struct file *file,
                    const GStatBuf *status)
{
    g_autoptr(GBytes) recorded = g_bytes_new_static(module->build_id, module->build_id_size);
    if (module->build_id_size)
        return file->build_id && g_bytes_equal(recorded, file->build_id);
    return file->is_binary && (uint64_t)status->st_size == module->file_size &&
           (uint64_t)file_modified_ns(status) == module->file_mtime_ns;
}

static Binary *open_if_same(Locator *locator, const struct dwell_module *module, const char *path)
{
    GStatBuf status;
    struct file *file = g_stat(path, &status) == 0 ? examine(locator, path, &status) : NULL;
    if (!file || !is_same(module, file, &status))
        return NULL;
    if (!file->binary)
        file->binary = binary_open(path, locator->whereabouts->sysroot);
    return file->binary;
}

/* A file that has been renamed is still known by its build ID. */
static Binary *search_folder(Locator *locator, const struct dwell_module *module,
                             const char *folder)
{
    g_autofree char *name = g_path_get_basename(module->path);
    g_autofree char *likely = g_build_filename(folder, name, NULL);
    Binary *binary = open_if_same(locator, module, likely);
    g_autoptr(GDir) entries = module->build_id_size && !binary ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *entry; !binary && entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            binary = open_if_same(locator, module, path);
    }
    return binary;
}

Binary *locate_binary(Locator *locator, const struct dwell_module *module, GError **error)
{
    const struct whereabouts *whereabouts = locator->whereabouts;
    g_autofree char *mapped = locate_mapped(locator, module->path);
    g_autofree char *path = whereabouts->sysroot && strcmp(mapped, module->path) == 0
                                ? g_build_filename(whereabouts->sysroot, module->path, NULL)
                                : g_strdup(mapped);
    Binary *binary = open_if_same(locator, module, path);
    if (!binary)
        binary = open_if_same(locator, module, module->path);
    for (char **folder = whereabouts->search; !binary && folder && *folder; folder++)
        binary = search_folder(locator, module, *folder);
    for (char **folder = whereabouts->guesses; !binary && folder && *folder; folder++)
        binary = search_folder(locator, module, *folder);
    if (!binary)
        error_set(error,
                  "%s %s since the run; run it again, or tell 'dwell import' where the original "
                  "is, with --search, --sysroot or --map",
                  path,
                  g_file_test(path, G_FILE_TEST_EXISTS) ? "has been rebuilt"
                                                        : "has been moved or deleted");
    return binary;
}
