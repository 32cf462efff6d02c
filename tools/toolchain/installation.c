#include "toolchain/installation.h"

#include "config.h"

/* Relative to the folder of the executable: once installed, for a helper there, and in the build
 * tree. */
static const struct {
    const char *libraries;
    const char *helpers;
    const char *headers;
} layouts[] = {
    {DWELL_BIN_TO_LIB, DWELL_BIN_TO_HELPERS, DWELL_BIN_TO_HEADERS},
    {DWELL_HELPERS_TO_BIN "/" DWELL_BIN_TO_LIB, ".", DWELL_HELPERS_TO_BIN "/" DWELL_BIN_TO_HEADERS},
    {"../runtime", ".", "../include"}};

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

Installation *installation_find(GError **error)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", error);
    if (!executable)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(executable);
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(Installation) installation = g_new(Installation, 1);
        installation->libraries = g_canonicalize_filename(layouts[i].libraries, folder);
        installation->helpers = g_canonicalize_filename(layouts[i].helpers, folder);
        installation->headers = g_canonicalize_filename(layouts[i].headers, folder);
        if (has_file(installation->libraries, INSTALLATION_SHARED_RUNTIME) &&
            has_file(installation->helpers, "dwell-expand"))
            return g_steal_pointer(&installation);
    }
    error_set(error,
              "%s has been parted from the rest of its installation; run 'meson install' again, "
              "and link to the executable instead of copying it",
              executable);
    return NULL;
}

void installation_free(Installation *installation)
{
    g_free(installation->libraries);
    g_free(installation->helpers);
    g_free(installation->headers);
    g_free(installation);
}
