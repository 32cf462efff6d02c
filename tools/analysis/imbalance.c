#include "analysis/imbalance.h"

#include <math.h>

#include "analysis/selection.h"
#include "analysis/totals.h"
#include "base/forest.h"

const char *const imbalance_cost_names[] = {"compute", "comm", "idle", "h", "syncs", NULL};
const char *const imbalance_measure_names[] = {"absolute", "absolute-imbalance",
                                               "relative-imbalance", "weighted", NULL};
const char *const imbalance_level_names[] = {"ranks", "threads", NULL};

struct listing {
    Imbalance *imbalance;
    struct imbalance_row *rows; /* by node */
    bool *has_critical_child;   /* by node, and last for the roots */
};

static double ratio(int64_t part, int64_t whole)
{
    return totals_percent(part, whole) / 100;
}

static double score_of(const Imbalance *imbalance, const struct steps *steps)
{
    struct imbalance_request request = imbalance->request;
    if (request.cost == COSTS)
        return ratio(steps->syncs, imbalance->paths->all.syncs);
    struct spread own = steps->costs[request.cost],
                  root = imbalance->paths->all.costs[request.cost];
    const double scores[] = {
        [MEASURE_ABSOLUTE] = ratio(own.max, root.max),
        [MEASURE_ABSOLUTE_IMBALANCE] = ratio(own.max - own.avg, root.max - root.avg),
        [MEASURE_RELATIVE_IMBALANCE] = ratio(own.max - own.avg, own.avg),
        [MEASURE_WEIGHTED] = ratio(own.max - own.avg, own.avg) * ratio(own.max, root.max)};
    return scores[request.measure];
}

static struct imbalance_row row_for(const Imbalance *imbalance, int function,
                                    const struct steps *steps)
{
    double score = score_of(imbalance, steps);
    return (struct imbalance_row){
        .function = function, .node = NONE, .score = score, .order = score, .steps = *steps};
}

/* Of equals, the deeper one is nearer to the cause. */
static int by_score(gconstpointer a, gconstpointer b)
{
    const struct imbalance_row *first = a, *second = b;
    if (first->order != second->order)
        return first->order < second->order ? 1 : -1;
    return second->depth - first->depth;
}

static void add_node(int index, int step, void *data)
{
    const struct listing *listing = data;
    Imbalance *imbalance = listing->imbalance;
    struct imbalance_row *row = &listing->rows[index];
    int parent = balance_node(imbalance->paths, index)->parent;
    if (step < 0 || !imbalance->is_inside[index])
        return;
    bool is_top = parent == NONE || !imbalance->is_inside[parent];
    bool *is_taken =
        &listing->has_critical_child[is_top ? (int)imbalance->paths->nodes->len : parent];
    row->is_critical = !*is_taken && (is_top || listing->rows[parent].is_critical);
    row->depth = is_top ? 0 : listing->rows[parent].depth + 1;
    *is_taken = true;
    g_array_append_val(imbalance->tree, *row);
}

static void list_tree(Imbalance *imbalance)
{
    int count = (int)imbalance->paths->nodes->len;
    g_autofree int *parents =
        forest_parents(imbalance->paths->nodes, offsetof(struct balance_node, parent));
    g_autofree int *order = g_new(int, count + 1);
    g_autofree bool *has_critical_child = g_new0(bool, count + 1);
    g_autofree struct imbalance_row *rows = g_new(struct imbalance_row, count + 1);
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(struct imbalance_row));
    for (int i = 0; i < count; i++) {
        const struct balance_node *node = balance_node(imbalance->paths, i);
        rows[i] = row_for(imbalance, node->function, &node->steps);
        rows[i].depth = node->depth;
        rows[i].node = i;
    }
    g_array_sort(g_array_append_vals(sorted, rows, (guint)count), by_score);
    for (int i = 0; i < count; i++)
        order[i] = g_array_index(sorted, struct imbalance_row, i).node;
    forest_walk(parents, order, count, add_node,
                &(struct listing){imbalance, rows, has_critical_child});
}

/* The libraries' own calls end supersteps all over a program, and so say nothing. */
static void list_functions(Imbalance *imbalance)
{
    const double nearly_all = 0.9;
    const Profile *profile = imbalance->profile;
    g_autofree struct imbalance_row *rows =
        g_new0(struct imbalance_row, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, balances); i++) {
        const struct balance *balance = profile_balance(profile, i);
        if (balance->level == (int)imbalance->request.level)
            rows[balance->function] = row_for(imbalance, balance->function, &balance->steps);
    }
    for (int i = (int)imbalance->paths->nodes->len - 1; i >= 0; i--) {
        const struct balance_node *node = balance_node(imbalance->paths, i);
        struct imbalance_row *row = &rows[node->function];
        if (node->is_exchange)
            continue;
        row->depth = MAX(row->depth, node->depth + 1);
        struct imbalance_row *caller =
            node->parent == NONE ? row
                                 : &rows[balance_node(imbalance->paths, node->parent)->function];
        if (row->score >= nearly_all * caller->score)
            caller->order = fmin(caller->order, row->order);
    }
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (rows[i].depth && rows[i].steps.syncs && imbalance->request.chosen[i])
            g_array_append_val(imbalance->functions, rows[i]);
    g_array_sort(imbalance->functions, by_score);
}

void imbalance_rank(Imbalance *imbalance, int cost, enum measure measure)
{
    imbalance->request.cost = cost;
    imbalance->request.measure = measure;
    g_array_set_size(imbalance->tree, 0);
    g_array_set_size(imbalance->functions, 0);
    list_tree(imbalance);
    list_functions(imbalance);
}

static void choose_steps(Imbalance *imbalance)
{
    for (int i = 0; i < (int)imbalance->paths->nodes->len; i++) {
        const struct balance_node *node = balance_node(imbalance->paths, i);
        bool is_below = node->parent != NONE && imbalance->is_inside[node->parent];
        imbalance->is_inside[i] = is_below || imbalance->request.chosen[node->function];
        if (imbalance->is_inside[i] && !is_below)
            balance_add(&imbalance->steps, &node->steps);
    }
}

static bool is_chosen(const Imbalance *imbalance, int centre)
{
    int node = imbalance->paths->of_centres[centre];
    return node != NONE && imbalance->is_inside[node];
}

static int by_rank(gconstpointer a, gconstpointer b, gpointer profile)
{
    int first = ((const struct worker_share *)a)->thread,
        second = ((const struct worker_share *)b)->thread;
    int order = (int)(profile_rank_of(profile, first) - profile_rank_of(profile, second));
    return order ? order : first - second;
}

static void add_portion(struct portion *sum, const struct portion *more)
{
    calls_add(&sum->syncs, more->syncs);
    calls_add(&sum->last, more->last);
    calls_add(&sum->awaited_ns, more->awaited_ns);
    calls_add(&sum->excess_ns, more->excess_ns);
    for (int i = 0; i < COSTS; i++)
        calls_add(&sum->costs[i], more->costs[i]);
}

static void list_shares(Imbalance *imbalance)
{
    const Profile *profile = imbalance->profile;
    GArray *shares = imbalance->shares;
    g_autofree int *counterparts = selection_counterparts(profile);
    g_autoptr(GHashTable) known = pair_map_new();
    for (int i = 0; i < profile_count(profile, portions); i++) {
        const struct portion *portion = profile_portion(profile, i);
        if (!is_chosen(imbalance, portion->centre))
            continue;
        int rank = imbalance->request.level == LEVEL_RANKS
                       ? (int)profile_rank_of(profile, portion->thread)
                       : NONE,
            thread = rank == NONE ? counterparts[portion->thread] : NONE;
        if (pair_map_get(known, rank, thread) == NONE) {
            pair_map_set(known, rank, thread, (int)shares->len);
            g_array_append_vals(shares, &(struct worker_share){.thread = portion->thread}, 1);
        }
        add_portion(
            &g_array_index(shares, struct worker_share, pair_map_get(known, rank, thread)).sums,
            portion);
    }
    g_array_sort_with_data(shares, by_rank, (gpointer)profile);
}

static int by_extra_time(gconstpointer a, gconstpointer b)
{
    const struct cause_row *first = a, *second = b;
    int64_t one = first->slowest_ns - first->avg_ns, other = second->slowest_ns - second->avg_ns;
    return (one < other) - (one > other);
}

static void list_causes(Imbalance *imbalance)
{
    const Profile *profile = imbalance->profile;
    g_autofree struct cause_row *rows = g_new0(struct cause_row, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, causes); i++) {
        const struct cause *cause = profile_cause(profile, i);
        struct cause_row *row = &rows[profile_function_of(profile, cause->context)];
        if (is_chosen(imbalance, cause->centre)) {
            calls_add(&row->slowest_ns, cause->slowest_ns);
            calls_add(&row->avg_ns, cause->avg_ns);
        }
    }
    for (int i = 0; i < profile_count(profile, functions); i++) {
        rows[i].function = i;
        if (rows[i].slowest_ns > rows[i].avg_ns)
            g_array_append_val(imbalance->causes, rows[i]);
    }
    g_array_sort(imbalance->causes, by_extra_time);
}

/* Groups may work side by side, so the saving is one worker's, and not the sum of all. */
static void sum_up(Imbalance *imbalance)
{
    const struct spread *costs = imbalance->steps.costs;
    int64_t span_ns = costs[COST_COMPUTE].avg, awaited_ns = 0;
    calls_add(&span_ns, costs[COST_COMMUNICATION].avg);
    calls_add(&span_ns, costs[COST_IDLE].avg);
    span_ns = MAX(span_ns, costs[COST_COMPUTE].max);
    imbalance->load_balance = totals_percent(costs[COST_COMPUTE].avg, costs[COST_COMPUTE].max);
    imbalance->communication_efficiency = totals_percent(costs[COST_COMPUTE].max, span_ns);
    imbalance->parallel_efficiency = totals_percent(costs[COST_COMPUTE].avg, span_ns);
    for (guint i = 0; i < imbalance->shares->len; i++) {
        const struct portion *sums = &g_array_index(imbalance->shares, struct worker_share, i).sums;
        imbalance->saving_ns = MAX(imbalance->saving_ns, sums->excess_ns);
        imbalance->awaited = sums->awaited_ns > awaited_ns ? (int)i : imbalance->awaited;
        awaited_ns = MAX(awaited_ns, sums->awaited_ns);
    }
}

Imbalance *imbalance_new(const Profile *profile, struct imbalance_request request)
{
    Imbalance *imbalance = g_new(Imbalance, 1);
    BalanceTree *paths = balance_tree_new(profile, request.level);
    *imbalance = (Imbalance){.profile = profile,
                             .request = request,
                             .paths = paths,
                             .is_inside = g_new0(bool, paths->nodes->len + 1),
                             .awaited = NONE,
                             .functions = g_array_new(FALSE, FALSE, sizeof(struct imbalance_row)),
                             .tree = g_array_new(FALSE, FALSE, sizeof(struct imbalance_row)),
                             .shares = g_array_new(FALSE, FALSE, sizeof(struct worker_share)),
                             .causes = g_array_new(FALSE, FALSE, sizeof(struct cause_row))};
    choose_steps(imbalance);
    imbalance_rank(imbalance, request.cost, request.measure);
    list_shares(imbalance);
    list_causes(imbalance);
    sum_up(imbalance);
    return imbalance;
}

void imbalance_free(Imbalance *imbalance)
{
    GArray *arrays[] = {imbalance->functions, imbalance->tree, imbalance->shares,
                        imbalance->causes};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    balance_tree_free(imbalance->paths);
    g_free(imbalance->is_inside);
    g_free(imbalance);
}

double imbalance_predict_ns(const Imbalance *imbalance, const struct steps *steps)
{
    return fmin((double)steps->costs[COST_H].max * imbalance->request.gap_ns +
                    (double)steps->syncs * imbalance->request.latency_ns,
                0x1p62);
}

bool imbalance_is_trivial(const Profile *profile, enum level level)
{
    for (int i = 0; level == LEVEL_RANKS && profile_run(profile, 0)->ranks == 1 &&
                    i < profile_count(profile, centres);
         i++)
        if (profile_centre(profile, i)->level != LEVEL_RANKS)
            return true;
    return false;
}
