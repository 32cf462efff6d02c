#include "analysis/matching.h"

#include <string.h>

#include "analysis/filter.h"
#include "analysis/labels.h"

/* The name of an OpenMP body has its line, which any edit moves. */
static char *plain_name(const struct function *function)
{
    const char *mark = strstr(function->name, "[OpenMP "),
               *colon = mark ? strrchr(mark, ':') : NULL;
    g_autofree char *name =
        g_strndup(function->name, colon ? (gsize)(colon - function->name) : strlen(function->name));
    return g_strconcat(function->is_region ? "region\n" : "", name, NULL);
}

/* Counts from 1. */
static int count_key(GHashTable *counts, char *key)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, key, GINT_TO_POINTER(count));
    return count;
}

static void find_shared_names(const Profile *profile, GHashTable *shared)
{
    g_autoptr(GHashTable) counts = hash_text_table_new();
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (count_key(counts, plain_name(profile_function(profile, i))) > 1)
            g_hash_table_add(shared, plain_name(profile_function(profile, i)));
}

static int by_line(gconstpointer a, gconstpointer b, gpointer profile)
{
    int64_t first = profile_function(profile, *(const int *)a)->line,
            second = profile_function(profile, *(const int *)b)->line;
    return (first > second) - (first < second);
}

static char *describe(const Profile *profile, const struct function *function, GHashTable *shared,
                      GHashTable *counts)
{
    g_autofree char *name = plain_name(function);
    if (!g_hash_table_contains(shared, name))
        return g_steal_pointer(&name);
    g_autofree char *place = g_path_get_basename(
        function->file             ? function->file
        : function->module != NONE ? profile_module(profile, function->module)->name
                                   : "");
    return g_strdup_printf("%s\n%s\n%d", name, place,
                           count_key(counts, g_strconcat(name, "\n", place, NULL)));
}

static int *assign_keys(Matching *matching, const Profile *profile, GHashTable *shared,
                        GHashTable *known)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, functions); i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_line, (gpointer)profile);
    g_autoptr(GHashTable) counts = hash_text_table_new();
    int *keys = g_new(int, profile->functions->len + 1);
    for (guint i = 0; i < order->len; i++) {
        int function = g_array_index(order, int, i);
        char *description = describe(profile, profile_function(profile, function), shared, counts);
        int key = GPOINTER_TO_INT(g_hash_table_lookup(known, description)) - 1;
        if (key == NONE)
            key = (int)g_array_set_size(matching->functions, matching->functions->len + 1)->len - 1;
        g_hash_table_insert(known, description, GINT_TO_POINTER(key + 1));
        g_array_index(matching->functions, struct matched, key) =
            (struct matched){profile, function};
        keys[function] = key;
    }
    return keys;
}

Matching *matching_new(Profile *const *profiles, int count)
{
    Matching *matching = g_new(Matching, 1);
    matching->keys = g_ptr_array_new_with_free_func(g_free);
    matching->functions = g_array_new(FALSE, TRUE, sizeof(struct matched));
    g_autoptr(GHashTable) shared = hash_text_table_new();
    g_autoptr(GHashTable) known = hash_text_table_new();
    for (int i = 0; i < count; i++)
        find_shared_names(profiles[i], shared);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(matching->keys, assign_keys(matching, profiles[i], shared, known));
    return matching;
}

void matching_free(Matching *matching)
{
    g_ptr_array_unref(matching->keys);
    g_array_unref(matching->functions);
    g_free(matching);
}

static void list_only_inlined(const Profile *profile, GHashTable *names)
{
    g_autoptr(GHashTable) real = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < profile_count(profile, functions); i++)
        g_hash_table_add(real, (gpointer)profile_function(profile, i)->name);
    for (int i = 0; i < profile_count(profile, inlinings); i++)
        if (!g_hash_table_contains(real, profile_inlining(profile, i)->name))
            g_hash_table_add(names, g_strdup(profile_inlining(profile, i)->name));
}

void matching_fold_inlined(Profile *const *profiles, int count)
{
    g_autoptr(GHashTable) names = hash_text_table_new();
    for (int i = 0; i < count; i++)
        list_only_inlined(profiles[i], names);
    for (int i = 0; i < count; i++) {
        g_autofree bool *hidden = g_new0(bool, profiles[i]->functions->len + 1);
        bool hides_any = false;
        for (int j = 0; j < profile_count(profiles[i], functions); j++) {
            const struct function *function = profile_function(profiles[i], j);
            hides_any |= hidden[j] =
                !function->is_region && g_hash_table_contains(names, function->name);
        }
        if (hides_any)
            filter_hide_these(profiles[i], hidden);
    }
}

GPtrArray *matching_labels(const Matching *matching, bool full_names)
{
    g_autoptr(Profile) all = profile_new();
    for (guint key = 0; key < matching->functions->len; key++) {
        const struct matched *matched = &g_array_index(matching->functions, struct matched, key);
        struct function function = *profile_function(matched->profile, matched->function);
        if (function.module != NONE)
            function.module =
                profile_add_module(all, *profile_module(matched->profile, function.module));
        function.name = profile_keep(all, function.name);
        function.file = profile_keep(all, function.file);
        profile_add_function(all, function);
    }
    return labels_for(all, full_names);
}
