#include "import/parallel/sums.h"

#include <math.h>

#include "base/search.h"

struct centre_sum {
    int context;
    enum level level;
    int64_t syncs;
    double max[COSTS], avg[COSTS], min[COSTS];
};

struct portion_sum {
    int centre;
    int worker;
    int64_t syncs, last;
    double costs[COSTS], awaited_ns, excess_ns;
};

/* By a worker's portion and edge; and in the end by centre and context. */
struct cause_sum {
    int whole;
    int part;
    double slowest_ns, avg_ns;
};

/* Rows, found by a pair of indices. */
struct keyed {
    GArray *rows;
    GHashTable *index;
};

struct sums {
    Profile *profile;
    const GArray *workers;
    int *firsts; /* for each context, the first with the same path */
    struct keyed centres, portions, causes;
};

static struct keyed new_keyed(guint size)
{
    return (struct keyed){g_array_new(FALSE, TRUE, size), pair_map_new()};
}

static void clear_keyed(struct keyed *keyed)
{
    g_array_unref(keyed->rows);
    g_hash_table_unref(keyed->index);
}

/* Every kind of row starts with its key. */
static int index_for(struct keyed *keyed, int first, int second)
{
    int index = pair_map_get(keyed->index, first, second);
    if (index == NONE) {
        pair_map_set(keyed->index, first, second, index = (int)keyed->rows->len);
        g_array_set_size(keyed->rows, keyed->rows->len + 1);
        int *key =
            (int *)(keyed->rows->data + (gsize)index * g_array_get_element_size(keyed->rows));
        key[0] = first;
        key[1] = second;
    }
    return index;
}

#define ROW(keyed, type, index) (&g_array_index((keyed).rows, struct type, index))

static struct cause_sum *cause_for(struct keyed *causes, int whole, int part)
{
    int index = index_for(causes, whole, part);
    return ROW(*causes, cause_sum, index);
}

Sums *sums_new(Profile *profile, const GArray *workers)
{
    Sums *sums = g_new(Sums, 1);
    *sums = (Sums){profile,
                   workers,
                   g_new(int, profile->contexts->len + 1),
                   new_keyed(sizeof(struct centre_sum)),
                   new_keyed(sizeof(struct portion_sum)),
                   new_keyed(sizeof(struct cause_sum))};
    g_autoptr(GHashTable) paths = pair_map_new();
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        const struct context *context = profile_context(profile, i);
        int parent = context->parent == NONE ? NONE : sums->firsts[context->parent];
        if ((sums->firsts[i] = pair_map_get(paths, parent, context->function)) == NONE)
            pair_map_set(paths, parent, context->function, sums->firsts[i] = i);
    }
    return sums;
}

/* Returns the mean compute time. */
static double add_spreads(struct centre_sum *centre, const struct superstep *step)
{
    double means[COSTS];
    centre->syncs++;
    for (int cost = 0; cost < COSTS; cost++) {
        double max = 0, sum = 0, min = step->efforts->costs[cost];
        for (int i = 0; i < step->count; i++) {
            double value = step->efforts[i].costs[cost];
            max = MAX(max, value);
            min = MIN(min, value);
            sum += value;
        }
        centre->max[cost] += max;
        centre->avg[cost] += means[cost] = sum / step->count;
        centre->min[cost] += min;
    }
    return means[COST_COMPUTE];
}

static void add_causes(Sums *sums, int centre, const struct superstep *step, int index)
{
    const struct effort *effort = &step->efforts[index];
    for (guint i = 0; i < effort->labours; i++) {
        const struct labour *labour = &step->labours[effort->first_labour + i];
        struct cause_sum *cause =
            cause_for(&sums->causes, index_for(&sums->portions, centre, labour->worker),
                      worker_at(sums->workers, labour->worker)->owners[labour->edge]);
        cause->slowest_ns += index == step->slowest ? labour->ns : 0;
        cause->avg_ns += labour->ns / step->count;
    }
}

void sums_add(Sums *sums, const struct superstep *step)
{
    const struct effort *slowest = &step->efforts[step->slowest];
    if (slowest->context == NONE)
        return;
    int centre = index_for(&sums->centres, sums->firsts[slowest->context], (int)step->level);
    double excess_ns =
        slowest->costs[COST_COMPUTE] - add_spreads(ROW(sums->centres, centre_sum, centre), step);
    double idle_ns = 0;
    for (int i = 0; i < step->count; i++)
        idle_ns += step->efforts[i].costs[COST_IDLE];
    for (int i = 0; i < step->count; i++) {
        int index = index_for(&sums->portions, centre, step->efforts[i].worker);
        struct portion_sum *portion = ROW(sums->portions, portion_sum, index);
        for (int cost = 0; cost < COSTS; cost++)
            portion->costs[cost] += step->efforts[i].costs[cost];
        portion->syncs++;
        portion->excess_ns += excess_ns;
        portion->last += i == step->last;
        portion->awaited_ns += i == step->last ? idle_ns : 0;
        add_causes(sums, centre, step, i);
    }
}

static int64_t whole(double amount)
{
    return llround(fmin(fmax(amount, 0), 0x1p62));
}

static void write_centres(const Sums *sums)
{
    for (guint i = 0; i < sums->centres.rows->len; i++) {
        const struct centre_sum *sum = ROW(sums->centres, centre_sum, i);
        struct centre centre = {sum->context, (int)sum->level, {.syncs = sum->syncs}};
        for (int cost = 0; cost < COSTS; cost++)
            centre.steps.costs[cost] = (struct spread){whole(sum->max[cost]), whole(sum->avg[cost]),
                                                       whole(sum->min[cost])};
        profile_add_centre(sums->profile, centre);
    }
    for (guint i = 0; i < sums->portions.rows->len; i++) {
        const struct portion_sum *sum = ROW(sums->portions, portion_sum, i);
        struct portion portion = {.centre = sum->centre,
                                  .thread = worker_at(sums->workers, sum->worker)->thread,
                                  .syncs = sum->syncs,
                                  .last = sum->last,
                                  .awaited_ns = whole(sum->awaited_ns),
                                  .excess_ns = whole(sum->excess_ns)};
        for (int cost = 0; cost < COSTS; cost++)
            portion.costs[cost] = whole(sum->costs[cost]);
        if (portion.syncs)
            profile_add_portion(sums->profile, portion);
    }
}

static void bequeath(const Sums *sums, struct keyed *causes, const struct cause_sum *sum,
                     int context, double part)
{
    if (context == NONE)
        return;
    struct cause_sum *cause = cause_for(
        causes, ROW(sums->portions, portion_sum, sum->whole)->centre, sums->firsts[context]);
    cause->slowest_ns += part * sum->slowest_ns;
    cause->avg_ns += part * sum->avg_ns;
}

/* A pool holds the time of untimed calls too. It divides as it does in all of the worker's run. */
static void write_causes(const Sums *sums)
{
    struct keyed causes = new_keyed(sizeof(struct cause_sum));
    for (guint i = 0; i < sums->causes.rows->len; i++) {
        const struct cause_sum *sum = ROW(sums->causes, cause_sum, i);
        const struct worker *worker =
            worker_at(sums->workers, ROW(sums->portions, portion_sum, sum->whole)->worker);
        double rest = 1;
        for (guint j = search_lower_bound(worker->heirs, &(struct heir){.owner = sum->part},
                                          workers_compare_heirs);
             j < worker->heirs->len; j++) {
            const struct heir *heir = &g_array_index(worker->heirs, struct heir, j);
            if (heir->owner != sum->part)
                break;
            bequeath(sums, &causes, sum, heir->context, fmin(heir->part, rest));
            rest = fmax(rest - heir->part, 0);
        }
        bequeath(sums, &causes, sum, worker->contexts[sum->part], rest);
    }
    for (guint i = 0; i < causes.rows->len; i++) {
        const struct cause_sum *sum = ROW(causes, cause_sum, i);
        profile_add_cause(
            sums->profile,
            (struct cause){sum->whole, sum->part, whole(sum->slowest_ns), whole(sum->avg_ns)});
    }
    clear_keyed(&causes);
}

void sums_finish(Sums *sums)
{
    write_centres(sums);
    write_causes(sums);
    clear_keyed(&sums->centres);
    clear_keyed(&sums->portions);
    clear_keyed(&sums->causes);
    g_free(sums->firsts);
    g_free(sums);
}
