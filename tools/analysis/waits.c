#include "analysis/waits.h"

static struct wait_row *row_at(const GArray *rows, int index)
{
    return &g_array_index(rows, struct wait_row, index);
}

/* Takes over `key`. */
static struct wait_row *add_to(GArray *rows, GHashTable *indices, char *key,
                               const struct wait *wait)
{
    int index = GPOINTER_TO_INT(g_hash_table_lookup(indices, key)) - 1;
    if (index == NONE)
        index = (int)g_array_append_vals(rows,
                                         &(struct wait_row){.context = wait->context,
                                                            .kind = wait->kind,
                                                            .lock = wait->lock},
                                         1)
                    ->len -
                1;
    g_hash_table_insert(indices, key, GINT_TO_POINTER(index + 1));
    calls_add(&row_at(rows, index)->count, wait->count);
    calls_add(&row_at(rows, index)->ns, wait->ns);
    return row_at(rows, index);
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    const struct wait_row *first = a, *second = b;
    if (first->lock_ns != second->lock_ns)
        return first->lock_ns > second->lock_ns ? -1 : 1;
    if (first->lock_index != second->lock_index)
        return first->lock_index - second->lock_index;
    return (first->ns < second->ns) - (first->ns > second->ns);
}

GArray *waits_by_function(const Profile *profile, const bool *chosen)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct wait_row));
    g_autoptr(GHashTable) indices = hash_text_table_new();
    for (int i = 0; i < profile_count(profile, waits); i++) {
        const struct wait *wait = profile_wait(profile, i);
        int function = profile_function_of(profile, wait->context);
        if (chosen[function])
            add_to(rows, indices, g_strdup_printf("%d %s", function, wait->kind), wait);
    }
    g_array_sort(rows, longest_first);
    return rows;
}

static char *lock_key(const Profile *profile, int context, const char *lock)
{
    return g_strdup_printf(
        "%d %s", profile_thread(profile, profile_context(profile, context)->thread)->process, lock);
}

/* For each context, the first one of any thread that has the same path. */
static int *find_paths(const Profile *profile)
{
    int *paths = g_new(int, profile->contexts->len + 1);
    g_autoptr(GHashTable) firsts = pair_map_new();
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        const struct context *context = profile_context(profile, i);
        int above = context->parent == NONE ? NONE : paths[context->parent];
        if (pair_map_get(firsts, above, context->function) == NONE)
            pair_map_set(firsts, above, context->function, i);
        paths[i] = pair_map_get(firsts, above, context->function);
    }
    return paths;
}

GArray *waits_by_lock(const Profile *profile, const bool *chosen)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct wait_row));
    g_autoptr(GArray) locks = g_array_new(FALSE, FALSE, sizeof(struct wait_row));
    g_autoptr(GHashTable) row_indices = hash_text_table_new();
    g_autoptr(GHashTable) lock_indices = hash_text_table_new();
    g_autoptr(GHashTable) seen = pair_map_new();
    g_autofree int *paths = find_paths(profile);
    for (int i = 0; i < profile_count(profile, waits); i++) {
        const struct wait *wait = profile_wait(profile, i);
        const struct context *context = profile_context(profile, wait->context);
        if (!wait->lock || !chosen[profile_function_of(profile, wait->context)])
            continue;
        char *lock = lock_key(profile, wait->context, wait->lock);
        struct wait_row *row =
            add_to(rows, row_indices, g_strdup_printf("%d %s", paths[wait->context], lock), wait);
        const struct wait_row *sum = add_to(locks, lock_indices, lock, wait);
        row->lock_index = (int)(sum - row_at(locks, 0));
        int index = (int)(row - row_at(rows, 0));
        row->threads += pair_map_get(seen, index, context->thread) == NONE;
        pair_map_set(seen, index, context->thread, 0);
    }
    for (int i = 0; i < (int)rows->len; i++)
        row_at(rows, i)->lock_ns = row_at(locks, row_at(rows, i)->lock_index)->ns;
    g_array_sort(rows, longest_first);
    return rows;
}
