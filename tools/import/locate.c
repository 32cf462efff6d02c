#include "import/locate.h"

#include <glib/gstdio.h>

char *locate_build_id(const struct dwell_module *module)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < module->build_id_size; i++)
        g_string_append_printf(text, "%02x", module->build_id[i]);
    return g_string_free(text, text->len == 0);
}

static bool is_same(const struct dwell_module *module, Binary *binary, const char *path)
{
    if (module->build_id_size) {
        g_autoptr(GBytes) recorded = g_bytes_new_static(module->build_id, module->build_id_size);
        g_autoptr(GBytes) found = binary_build_id(binary);
        return found && g_bytes_equal(recorded, found);
    }
    GStatBuf status;
    return g_stat(path, &status) == 0 && (uint64_t)status.st_size == module->file_size &&
           (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec ==
               module->file_mtime_ns;
}

static Binary *open_if_same(const struct dwell_module *module, const char *path)
{
    g_autoptr(Binary) binary = binary_open(path);
    return binary && is_same(module, binary, path) ? g_steal_pointer(&binary) : NULL;
}

/* A file that has been renamed is still known by its build ID. */
static Binary *search_folder(const struct dwell_module *module, const char *folder)
{
    g_autofree char *name = g_path_get_basename(module->path);
    g_autofree char *likely = g_build_filename(folder, name, NULL);
    Binary *binary = open_if_same(module, likely);
    g_autoptr(GDir) entries = module->build_id_size ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *entry; !binary && entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            binary = open_if_same(module, path);
    }
    return binary;
}

Binary *locate_binary(const struct dwell_module *module, const char *const *search, GError **error)
{
    Binary *binary = open_if_same(module, module->path);
    for (; !binary && *search; search++)
        binary = search_folder(module, *search);
    if (!binary)
        error_set(error,
                  "%s %s since the run; run it again, or give 'dwell import --search' the folder "
                  "that has the original",
                  module->path,
                  g_file_test(module->path, G_FILE_TEST_EXISTS) ? "has been rebuilt"
                                                                : "has been moved or deleted");
    return binary;
}
