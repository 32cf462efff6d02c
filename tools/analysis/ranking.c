#include "analysis/ranking.h"

#include <string.h>

const char *const ranking_key_names[] = {"self", "total", "calls", "wait", "name", NULL};

struct order {
    const Profile *profile;
    enum ranking_key key;
};

static int64_t value_of(const struct costs *costs, enum ranking_key key)
{
    const int64_t values[] = {[RANK_SELF] = costs->self.cpu_ns,
                              [RANK_TOTAL] = costs->total.cpu_ns,
                              [RANK_CALLS] = costs->calls,
                              [RANK_WAIT] = costs->self.wait_ns,
                              [RANK_NAME] = 0};
    return values[key];
}

int ranking_compare(const struct costs *a, const struct costs *b, enum ranking_key key)
{
    int64_t first = value_of(a, key), second = value_of(b, key);
    return (first < second) - (first > second);
}

static int compare_functions(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct order *order = data;
    const struct function *first = profile_function(order->profile, *(const int *)a);
    const struct function *second = profile_function(order->profile, *(const int *)b);
    int result = ranking_compare(&first->costs, &second->costs, order->key);
    if (!result && order->key != RANK_NAME)
        result = ranking_compare(&first->costs, &second->costs, RANK_WAIT);
    return result ? result : strcmp(first->name, second->name);
}

GArray *ranking_of(const Profile *profile, const bool *chosen, enum ranking_key key, guint top)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (chosen[i] && profile_is_listed(profile_function(profile, i)))
            g_array_append_val(indices, i);
    g_array_sort_with_data(indices, compare_functions, &(struct order){profile, key});
    if (top && top < indices->len)
        g_array_set_size(indices, top);
    return indices;
}

static int greatest_first(gconstpointer a, gconstpointer b, gpointer values)
{
    int64_t first = ((const int64_t *)values)[*(const int *)a],
            second = ((const int64_t *)values)[*(const int *)b];
    return (first < second) - (first > second);
}

GArray *ranking_by(const Profile *profile, const int64_t *values, double least)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (values[i] != UNKNOWN && (double)values[i] >= least)
            g_array_append_val(indices, i);
    g_array_sort_with_data(indices, greatest_first, (gpointer)values);
    return indices;
}
