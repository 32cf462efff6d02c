#include "analysis/pruning.h"

#include "analysis/graph.h"
#include "analysis/ranking.h"

enum { ARCS_PER_FUNCTION = 3, ARC_DIVISOR = 5 };

static GArray *list_arcs(const Profile *profile, const GArray *functions, double least)
{
    enum { ABSENT, UNREACHED, REACHED };
    g_autofree char *states = g_new0(char, profile->functions->len + 1);
    for (guint i = 0; i < functions->len; i++)
        states[g_array_index(functions, int, i)] = UNREACHED;
    GArray *arcs = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, arcs); i++)
        if (profile_arc(profile, i)->caller != NONE && states[profile_arc(profile, i)->caller] &&
            states[profile_arc(profile, i)->callee])
            g_array_append_val(arcs, i);
    graph_sort_arcs(profile, arcs);
    guint kept = 0, others = 0;
    for (guint i = 0; i < arcs->len; i++) {
        const struct arc *arc = profile_arc(profile, g_array_index(arcs, int, i));
        bool is_first = states[arc->callee] == UNREACHED && arc->caller != arc->callee;
        if (is_first)
            states[arc->callee] = REACHED;
        if (is_first || least <= 0 ||
            ((double)arc->total.cpu_ns * ARC_DIVISOR >= least &&
             others++ < (ARCS_PER_FUNCTION - 1) * functions->len))
            g_array_index(arcs, int, kept++) = g_array_index(arcs, int, i);
    }
    return g_array_set_size(arcs, kept);
}

Pruned *pruning_new(const Profile *profile, const bool *chosen, double least, guint top)
{
    GArray *functions = ranking_of(profile, chosen, RANK_TOTAL, top);
    while (functions->len &&
           (double)profile_function(profile, g_array_index(functions, int, functions->len - 1))
                   ->costs.total.cpu_ns < least)
        g_array_set_size(functions, functions->len - 1);
    Pruned *pruned = g_new(Pruned, 1);
    *pruned = (Pruned){functions, list_arcs(profile, functions, least)};
    return pruned;
}

void pruning_free(Pruned *pruned)
{
    g_array_unref(pruned->functions);
    g_array_unref(pruned->arcs);
    g_free(pruned);
}
