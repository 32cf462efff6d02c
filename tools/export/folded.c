/* A line for each stack, as flamegraph.pl and its kin read them. */
#include "export/export.h"

void export_folded(FILE *out, const Profile *profile, const GArray *flames)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GArray) lengths = g_array_new(FALSE, TRUE, sizeof(gsize));
    for (guint i = 0; i < flames->len; i++) {
        const struct flame *flame = &g_array_index(flames, struct flame, i);
        g_array_set_size(lengths, (guint)flame->depth + 1);
        g_string_append(g_string_truncate(path, g_array_index(lengths, gsize, flame->depth)),
                        flame->depth ? ";" : "");
        for (const char *letter = profile_function(profile, flame->function)->name; *letter;
             letter++)
            *letter == ';' ? g_string_append(path, "\\x3b") : g_string_append_c(path, *letter);
        g_array_append_val(lengths, path->len);
        if (flame->own)
            fprintf(out, "%s %" G_GINT64_FORMAT "\n", path->str, flame->own);
    }
}
