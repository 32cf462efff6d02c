#include "analysis/diff.h"

#include <math.h>
#include <string.h>

#include "analysis/selection.h"
#include "analysis/totals.h"

/* A change means nothing if it is a smaller part of the run than this. Nor does one that a few
 * samples, a cold start or a few events could make. */
#define LEAST_PART 0.01
#define LEAST_SAMPLES 2.5
#define LEAST_WALL_NS 10e6
#define LEAST_COUNT 20.0

/* Wall time varies by this much more than CPU time does. */
#define WALL_DEVIATION 0.06

struct sums {
    struct series self[SIDES], total[SIDES];
    int turn; /* one more than the index of its costs in the current repetition */
};

/* Rows, while repetitions are being added to them. */
struct ledger {
    GArray *rows;
    GArray *sums;
    GArray *current; /* struct current */
};

struct current {
    int row;
    struct costs costs;
};

struct comparing {
    Diff *diff;
    int side;
    struct ledger whole, functions, paths;
    GHashTable *path_indices; /* (parent, key) -> path */
    struct series wall[SIDES];
};

static struct ledger new_ledger(void)
{
    return (struct ledger){g_array_new(FALSE, TRUE, sizeof(struct diff_row)),
                           g_array_new(FALSE, TRUE, sizeof(struct sums)),
                           g_array_new(FALSE, TRUE, sizeof(struct current))};
}

static int add_row(struct ledger *ledger, int key, int parent)
{
    struct diff_row row = {.key = key, .parent = parent, .calls = {UNKNOWN, UNKNOWN}};
    g_array_append_val(ledger->rows, row);
    return (int)g_array_set_size(ledger->sums, ledger->rows->len)->len - 1;
}

static void add_costs(struct ledger *ledger, int row, const struct costs *more)
{
    struct sums *sums = &g_array_index(ledger->sums, struct sums, row);
    if (!sums->turn)
        sums->turn =
            (int)g_array_append_vals(ledger->current, &(struct current){row, {.calls = UNKNOWN}}, 1)
                ->len;
    struct costs *costs = &g_array_index(ledger->current, struct current, sums->turn - 1).costs;
    calls_add(&costs->calls, more->calls);
    times_add(&costs->self, more->self);
    times_add(&costs->total, more->total);
}

/* A count has the scatter of events that come at random. */
static void add_to_series(struct series *series, const Profile *profile, struct times times)
{
    noise_add(series, (double)times.cpu_ns,
              profile->metric ? sqrt((double)times.cpu_ns) : (double)times.error_ns);
}

static void end_repetition(const struct comparing *comparing, struct ledger *ledger)
{
    const Diff *diff = comparing->diff;
    int side = comparing->side;
    for (guint i = 0; i < ledger->current->len; i++) {
        const struct current *current = &g_array_index(ledger->current, struct current, i);
        struct sums *sums = &g_array_index(ledger->sums, struct sums, current->row);
        struct diff_row *row = &g_array_index(ledger->rows, struct diff_row, current->row);
        add_to_series(&sums->self[side], diff->profiles[side], current->costs.self);
        add_to_series(&sums->total[side], diff->profiles[side], current->costs.total);
        sums->turn = 0;
        row->is_in[side] = true;
        if (current->costs.calls != UNKNOWN)
            row->calls[side] = fmax(row->calls[side], 0) + (double)current->costs.calls;
        struct times self = times_exchange(diff->profiles[side], current->costs.self);
        for (int j = 0; j < diff->counter_count; j++)
            row->counts[side][j] += (double)self.counts[diff->counters[j][side]];
    }
    g_array_set_size(ledger->current, 0);
}

static int key_of(const struct comparing *comparing, const Profile *part, int function)
{
    return ((const int *)comparing->diff->matching->keys
                ->pdata[comparing->side])[profile_function_id(part, function) - 1];
}

static void add_paths(struct comparing *comparing, const Profile *part)
{
    g_autofree int *paths = g_new(int, part->contexts->len + 1);
    for (int i = 0; i < profile_count(part, contexts); i++) {
        const struct context *context = profile_context(part, i);
        int parent = context->parent == NONE ? NONE : paths[context->parent],
            key = key_of(comparing, part, context->function);
        if ((paths[i] = pair_map_get(comparing->path_indices, parent, key)) == NONE)
            pair_map_set(comparing->path_indices, parent, key,
                         paths[i] = add_row(&comparing->paths, key, parent));
        add_costs(&comparing->paths, paths[i], &context->costs);
        if (parent == NONE)
            add_costs(&comparing->whole, 0,
                      &(struct costs){.self = context->costs.total, .total = context->costs.total});
    }
}

/* Time that went to other programs says nothing about this one. */
static double crowded_out_ns(const Profile *part)
{
    double ns = 0;
    for (int i = 0; i < profile_count(part, waits); i++)
        if (strcmp(profile_wait(part, i)->kind, wait_kind_names[DWELL_WAIT_CPU]) == 0)
            ns += (double)profile_wait(part, i)->ns;
    return ns;
}

static void add_repetition(Profile *part, int index, void *data)
{
    struct comparing *comparing = data;
    const struct repetition *repetition =
        profile_repetition(comparing->diff->profiles[comparing->side], index);
    if (repetition->is_cut_short)
        return;
    for (int i = 0; i < profile_count(part, functions); i++) {
        const struct function *function = profile_function(part, i);
        add_costs(&comparing->functions, key_of(comparing, part, i), &function->costs);
        add_costs(&comparing->whole, 0,
                  &(struct costs){.calls = function->is_region ? 0 : function->costs.calls});
    }
    add_paths(comparing, part);
    end_repetition(comparing, &comparing->whole);
    end_repetition(comparing, &comparing->functions);
    end_repetition(comparing, &comparing->paths);
    noise_add(&comparing->wall[comparing->side], (double)repetition->wall_ns,
              crowded_out_ns(part) / 2 + WALL_DEVIATION * (double)repetition->wall_ns);
    comparing->diff->repetitions[comparing->side]++;
}

/* Returns its rows. */
static GArray *close_ledger(const Diff *diff, struct ledger *ledger, double least)
{
    for (guint i = 0; i < ledger->rows->len; i++) {
        struct diff_row *row = &g_array_index(ledger->rows, struct diff_row, i);
        const struct sums *sums = &g_array_index(ledger->sums, struct sums, i);
        row->self = noise_compare(sums->self, diff->repetitions, least);
        row->total = noise_compare(sums->total, diff->repetitions, least);
        for (int side = 0; side < SIDES; side++) {
            row->calls[side] = !row->is_in[side] && row->calls[!side] >= 0 ? 0 : row->calls[side];
            row->calls[side] /= row->calls[side] > 0 ? diff->repetitions[side] : 1;
            for (int j = 0; j < diff->counter_count; j++)
                row->counts[side][j] /= diff->repetitions[side];
        }
    }
    g_array_unref(ledger->sums);
    g_array_unref(ledger->current);
    return ledger->rows;
}

static void match_counters(Diff *diff)
{
    for (int i = 0; i < profile_count(diff->profiles[NEW], counters); i++) {
        int *pair = diff->counters[diff->counter_count];
        pair[NEW] = i;
        pair[OLD] = profile_find_counter(diff->profiles[OLD],
                                         profile_counter(diff->profiles[NEW], i)->name);
        diff->counter_count += pair[OLD] != NONE;
    }
}

Diff *diff_new(Profile *const profiles[SIDES], bool *const threads[SIDES])
{
    Diff *diff = g_new(Diff, 1);
    *diff = (Diff){.profiles = {profiles[OLD], profiles[NEW]},
                   .matching = matching_new(profiles, SIDES)};
    match_counters(diff);
    g_autoptr(GHashTable) path_indices = pair_map_new();
    struct comparing comparing = {.diff = diff,
                                  .whole = new_ledger(),
                                  .functions = new_ledger(),
                                  .paths = new_ledger(),
                                  .path_indices = path_indices};
    add_row(&comparing.whole, NONE, NONE);
    for (int key = 0; key < (int)diff->matching->functions->len; key++)
        add_row(&comparing.functions, key, NONE);
    for (; comparing.side < SIDES; comparing.side++) {
        selection_visit(profiles[comparing.side], threads[comparing.side], SPLIT_REPETITION,
                        add_repetition, &comparing);
        diff->repetitions[comparing.side] = MAX(diff->repetitions[comparing.side], 1);
    }
    double tick_ns = (double)MAX(
        MAX(profile_run(profiles[OLD], 0)->tick_ns, profile_run(profiles[NEW], 0)->tick_ns), 1);
    double least =
        profiles[NEW]->metric
            ? LEAST_COUNT
            : LEAST_SAMPLES * tick_ns / sqrt(MIN(diff->repetitions[OLD], diff->repetitions[NEW]));
    g_autoptr(GArray) whole = close_ledger(diff, &comparing.whole, least);
    diff->whole = *diff_row_at(whole, 0);
    least =
        fmax(least, LEAST_PART * fmin(diff->whole.self.means[OLD], diff->whole.self.means[NEW]));
    diff->functions = close_ledger(diff, &comparing.functions, least);
    diff->paths = close_ledger(diff, &comparing.paths, least);
    diff->wall = noise_compare(comparing.wall, diff->repetitions, LEAST_WALL_NS);
    return diff;
}

void diff_free(Diff *diff)
{
    matching_free(diff->matching);
    g_array_unref(diff->functions);
    g_array_unref(diff->paths);
    g_free(diff);
}

const struct function *diff_function(const Diff *diff, int key)
{
    const struct matched *matched = &g_array_index(diff->matching->functions, struct matched, key);
    return profile_function(matched->profile, matched->function);
}

static int compare_reals(double first, double second)
{
    return (first < second) - (first > second);
}

static int by_self(gconstpointer a, gconstpointer b, gpointer rows)
{
    struct difference first = diff_row_at(rows, *(const int *)a)->self,
                      second = diff_row_at(rows, *(const int *)b)->self;
    double one = fabs(difference_change(first)), other = fabs(difference_change(second));
    return difference_sign(first) && difference_sign(second)
               ? compare_reals(one, other)
               : compare_reals(one / first.noise, other / second.noise);
}

GArray *diff_rank(const GArray *rows, const bool *chosen)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)rows->len; i++) {
        const struct diff_row *row = diff_row_at(rows, i);
        if (chosen[row->key] && (row->is_in[OLD] || row->is_in[NEW]))
            g_array_append_val(indices, i);
    }
    g_array_sort_with_data(indices, by_self, (gpointer)rows);
    return indices;
}

bool diff_is_regression(struct difference difference, double percent)
{
    return difference_sign(difference) > 0 && difference_percent(difference) > percent;
}

static int by_growth(gconstpointer a, gconstpointer b, gpointer rows)
{
    return compare_reals(difference_percent(diff_row_at(rows, *(const int *)a)->total),
                         difference_percent(diff_row_at(rows, *(const int *)b)->total));
}

GArray *diff_regressions(const Diff *diff, const bool *chosen, double percent)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(int));
    for (int key = 0; key < (int)diff->functions->len; key++) {
        const struct diff_row *row = diff_row_at(diff->functions, key);
        if (chosen[key] && row->is_in[OLD] && row->is_in[NEW] &&
            diff_is_regression(row->total, percent))
            g_array_append_val(keys, key);
    }
    g_array_sort_with_data(keys, by_growth, diff->functions);
    return keys;
}
