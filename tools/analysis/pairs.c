#include "analysis/pairs.h"

#include <string.h>

#include "analysis/filter.h"

/* Many contexts send to the same peers, so they are summed before the peers are spelt out. */
struct bundle {
    int own, is_fetched, first, stride, count;
    int64_t bytes;
};

static int compare_bundles(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, offsetof(struct bundle, count) + sizeof(int));
}

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    const struct pair *first = a, *second = b;
    return first->from != second->from ? first->from - second->from : first->to - second->to;
}

/* Sorts rows, and makes one of those that are equal. Each ends with its bytes. */
static void merge(GArray *rows, GCompareFunc compare)
{
    gsize size = g_array_get_element_size(rows), kept = 0;
    g_array_sort(rows, compare);
    for (gsize i = 0; i < rows->len; i++) {
        char *row = rows->data + i * size, *end = rows->data + kept * size;
        if (kept && compare(end - size, row) == 0) {
            calls_add((int64_t *)end - 1, ((const int64_t *)(row + size))[-1]);
        } else {
            memmove(end, row, size);
            kept++;
        }
    }
    g_array_set_size(rows, (guint)kept);
}

static GArray *list_bundles(const Profile *profile, const bool *chosen)
{
    g_autofree bool *is_inside = filter_below(profile, chosen);
    GArray *bundles = g_array_new(FALSE, FALSE, sizeof(struct bundle));
    for (int i = 0; i < profile_count(profile, traffic); i++) {
        const struct traffic *row = profile_traffic(profile, i);
        struct bundle bundle = {
            (int)profile_rank_of(profile, profile_context(profile, row->context)->thread),
            row->way == DWELL_WAY_GOT,
            (int)row->first,
            row->stride,
            row->count,
            row->bytes};
        if (is_inside[row->context] && bundle.own != UNKNOWN && bundle.first != UNKNOWN)
            g_array_append_val(bundles, bundle);
    }
    merge(bundles, compare_bundles);
    return bundles;
}

GArray *pairs_list(const Profile *profile, const bool *chosen, guint most)
{
    g_autoptr(GArray) bundles = list_bundles(profile, chosen);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
    for (guint i = 0; i < bundles->len; i++) {
        const struct bundle *bundle = &g_array_index(bundles, struct bundle, i);
        if ((guint)bundle->count > most - pairs->len)
            return NULL;
        for (int j = 0; j < bundle->count; j++) {
            int peer = bundle->first + j * bundle->stride;
            struct pair pair = {bundle->is_fetched ? peer : bundle->own,
                                bundle->is_fetched ? bundle->own : peer, bundle->bytes};
            if (peer != bundle->own)
                g_array_append_val(pairs, pair);
        }
    }
    merge(pairs, compare_pairs);
    return g_steal_pointer(&pairs);
}

struct matrix pairs_matrix(const Profile *profile, const GArray *pairs, int largest_side)
{
    int ranks = (int)MAX(profile_run(profile, 0)->ranks, 1);
    int block = (ranks + largest_side - 1) / largest_side, side = (ranks + block - 1) / block;
    int64_t *cells = g_new0(int64_t, (gsize)side * (gsize)side + 1);
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        if (pair->from / block < side && pair->to / block < side)
            calls_add(&cells[pair->from / block * side + pair->to / block], pair->bytes);
    }
    return (struct matrix){ranks, block, side, cells};
}
