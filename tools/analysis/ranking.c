#include "analysis/ranking.h"

#include <string.h>

const char *const ranking_key_names[] = {"self", "total", "calls", "wait", "name", NULL};

/* Functions are large, and a sort that read them would mostly wait for memory. */
struct entrant {
    int64_t value;
    int64_t wait_ns;
    const char *name;
    int index;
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

static int compare_entrants(gconstpointer a, gconstpointer b)
{
    const struct entrant *first = a, *second = b;
    if (first->value != second->value)
        return first->value < second->value ? 1 : -1;
    if (first->wait_ns != second->wait_ns)
        return first->wait_ns < second->wait_ns ? 1 : -1;
    return strcmp(first->name, second->name);
}

GArray *ranking_of(const Profile *profile, const bool *chosen, enum ranking_key key, guint top)
{
    g_autoptr(GArray) entrants = g_array_new(FALSE, FALSE, sizeof(struct entrant));
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        struct entrant entrant = {value_of(&function->costs, key),
                                  key == RANK_NAME ? 0 : function->costs.self.wait_ns,
                                  function->name, i};
        if (chosen[i] && profile_is_listed(function))
            g_array_append_val(entrants, entrant);
    }
    g_array_sort(entrants, compare_entrants);
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < entrants->len && (!top || i < top); i++)
        g_array_append_val(indices, g_array_index(entrants, struct entrant, i).index);
    return indices;
}

static int greatest_first(gconstpointer a, gconstpointer b, gpointer values)
{
    int64_t first = ((const int64_t *)values)[*(const int *)a],
            second = ((const int64_t *)values)[*(const int *)b];
    return (first < second) - (first > second);
}

void ranking_sort(GArray *indices, const int64_t *values)
{
    g_array_sort_with_data(indices, greatest_first, (gpointer)values);
}

GArray *ranking_by(const Profile *profile, const int64_t *values, double least)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (values[i] != UNKNOWN && (double)values[i] >= least)
            g_array_append_val(indices, i);
    ranking_sort(indices, values);
    return indices;
}
