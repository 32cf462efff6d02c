/* Supersteps, ranked in every way, and the bytes between ranks. */
#include "analysis/imbalance.h"

#include <math.h>

#include "analysis/pairs.h"
#include "analysis/totals.h"
#include "viewer/layout.h"
#include "viewer/viewer.h"

enum {
    GRAPH_FUNCTIONS = 30,
    GRAPH_LINKS = 90,
    LARGEST_SIDE = 128,
    MEASURES = MEASURE_WEIGHTED + 1
};

static const struct imbalance_row *row_at(const GArray *rows, guint index)
{
    return &g_array_index(rows, struct imbalance_row, index);
}

static void add_summary(Node *level, const Imbalance *imbalance)
{
    pack_text(level, "name", imbalance_level_names[imbalance->request.level]);
    pack_number(level, "syncs", (double)imbalance->steps.syncs);
    pack_number(level, "loadBalance", imbalance->load_balance);
    pack_number(level, "communication", imbalance->communication_efficiency);
    pack_number(level, "parallel", imbalance->parallel_efficiency);
    pack_number(level, "saving", (double)imbalance->saving_ns);
}

static void add_workers(Pack *pack, Node *level, const Imbalance *imbalance)
{
    Sheet *shares = sheet_new("thread compute comm idle h last", NULL, NULL),
          *causes = sheet_new("fn slowest mean", NULL, NULL);
    for (guint i = 0; i < imbalance->shares->len; i++) {
        const struct worker_share *share =
            &g_array_index(imbalance->shares, struct worker_share, i);
        SHEET_ADD(shares, share->thread);
        sheet_add(shares, share->sums.costs, COSTS);
        SHEET_ADD(shares, share->sums.last);
    }
    for (guint i = 0; i < imbalance->causes->len; i++) {
        const struct cause_row *cause = &g_array_index(imbalance->causes, struct cause_row, i);
        SHEET_ADD(causes, cause->function, cause->slowest_ns, cause->avg_ns);
    }
    pack_sheet(pack, level, "shares", shares);
    pack_sheet(pack, level, "causes", causes);
}

/* Returns whether it has room. */
static bool add_once(GHashTable *known, int first, int second, guint size, guint most)
{
    if (size == most || pair_map_get(known, first, second) != NONE)
        return false;
    pair_map_set(known, first, second, 1);
    return true;
}

static int heaviest_first(gconstpointer a, gconstpointer b)
{
    double first = ((const struct imbalance_row *)a)->score,
           second = ((const struct imbalance_row *)b)->score;
    return (first < second) - (first > second);
}

/* The rows are scored by their compute time, of which a caller has at least its callee's. */
static void add_graph(Node *level, const Imbalance *imbalance, const GPtrArray *labels)
{
    g_autoptr(GArray) rows = g_array_copy(imbalance->tree);
    g_array_sort(rows, heaviest_first);
    g_autoptr(GHashTable) known = pair_map_new();
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < rows->len; i++)
        if (add_once(known, NONE, row_at(rows, i)->function, functions->len, GRAPH_FUNCTIONS))
            g_array_append_val(functions, row_at(rows, i)->function);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < imbalance->tree->len; i++) {
        const struct imbalance_row *row = row_at(imbalance->tree, i);
        struct link link = {row->depth ? g_array_index(path, int, row->depth - 1) : NONE,
                            row->function};
        g_array_append_val(g_array_set_size(path, (guint)row->depth), row->function);
        if (pair_map_get(known, NONE, link.from) != NONE &&
            pair_map_get(known, NONE, link.to) != NONE &&
            add_once(known, link.from, link.to, links->len, GRAPH_LINKS))
            g_array_append_val(links, link);
    }
    layout_add(level, "graph", functions, links, labels);
}

static void add_ranking(Pack *pack, Node *ranking, const Imbalance *imbalance)
{
    const double scale = 1e6;
    Sheet *sheet = sheet_new("fn millionths syncs max mean min", NULL, NULL);
    for (guint i = 0; i < imbalance->functions->len; i++) {
        const struct imbalance_row *row = row_at(imbalance->functions, i);
        struct spread spread = row->steps.costs[imbalance->request.cost % COSTS];
        SHEET_ADD(sheet, row->function, llround(CLAMP(row->score, 0, scale) * scale),
                  row->steps.syncs, spread.max, spread.avg, spread.min);
    }
    pack_sheet(pack, ranking, "rows", sheet);
    Node *critical = pack_array(ranking, "critical");
    for (guint i = 0; i < imbalance->tree->len; i++)
        if (row_at(imbalance->tree, i)->is_critical)
            pack_number(critical, NULL, row_at(imbalance->tree, i)->function);
}

static void add_level(Pack *pack, Node *level, Imbalance *imbalance, const GPtrArray *labels)
{
    Node *rankings = pack_object(level, "rankings");
    add_summary(level, imbalance);
    add_workers(pack, level, imbalance);
    add_graph(level, imbalance, labels);
    for (int cost = 0; cost <= COSTS; cost++) {
        Node *by_measure = pack_object(rankings, imbalance_cost_names[cost]);
        for (enum measure measure = 0; measure < (cost == COSTS ? 1 : MEASURES); measure++) {
            imbalance_rank(imbalance, cost, measure);
            add_ranking(pack, pack_object(by_measure, imbalance_measure_names[measure]), imbalance);
        }
    }
}

static void add_matrix(Pack *pack, const Profile *profile, const bool *chosen)
{
    g_autoptr(GArray) pairs = pairs_list(profile, chosen, PAIRS_MOST);
    if (!pairs || !pairs->len || !profile_run(profile, 0)->ranks) {
        pack_text(pack->root, "matrix", NULL);
        return;
    }
    struct matrix matrix = pairs_matrix(profile, pairs, LARGEST_SIDE);
    Node *node = pack_object(pack->root, "matrix");
    pack_number(node, "ranks", matrix.ranks);
    pack_number(node, "block", matrix.block);
    pack_number(node, "side", matrix.side);
    Sheet *sheet = sheet_new("bytes", NULL, NULL);
    sheet_add(sheet, matrix.cells, (size_t)matrix.side * (size_t)matrix.side);
    pack_sheet(pack, node, "cells", sheet);
    g_free(matrix.cells);
}

void viewer_add_imbalance(Pack *pack, const Profile *profile, const bool *chosen)
{
    Node *levels = pack_array(pack->root, "levels");
    g_autoptr(GPtrArray) labels = profile->centres->len ? viewer_labels(profile) : NULL;
    for (enum level level = 0; labels && level < LEVELS; level++) {
        struct imbalance_request request = {
            .level = level, .cost = COST_COMPUTE, .measure = MEASURE_ABSOLUTE, .chosen = chosen};
        g_autoptr(Imbalance) imbalance = imbalance_new(profile, request);
        if (imbalance->steps.syncs && !imbalance_is_trivial(profile, level))
            add_level(pack, pack_object(levels, NULL), imbalance, labels);
    }
    add_matrix(pack, profile, chosen);
}
