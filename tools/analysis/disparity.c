#include "analysis/disparity.h"

#include "analysis/selection.h"
#include "base/forest.h"
#include "base/groups.h"

struct sums {
    int64_t self_ns, total_ns; /* in the current worker */
    int depth;
    int workers; /* that have it */
    bool is_touched;
    struct disparity row; /* with sums for means */
};

struct walk {
    const Profile *profile;
    const int *workers; /* by thread; or NONE */
    struct sums *sums;  /* by function */
    GArray *touched;
    int thread; /* of the current worker */
};

/* Returns their number. */
static int number_workers(const Profile *profile, int *workers)
{
    g_autoptr(GHashTable) numbers = pair_map_new();
    g_autofree int *counterparts = selection_counterparts(profile);
    g_autofree bool *takes_part = g_new0(bool, profile->threads->len);
    for (int i = 0; i < profile_count(profile, portions); i++)
        takes_part[profile_portion(profile, i)->thread] = true;
    for (int i = 0; i < profile_count(profile, threads); i++) {
        int key = profile_run(profile, 0)->ranks > 1         ? (int)profile_rank_of(profile, i)
                  : takes_part[i] || !profile->portions->len ? counterparts[i]
                                                             : NONE;
        if (key != NONE && pair_map_get(numbers, 0, key) == NONE)
            pair_map_set(numbers, 0, key, (int)g_hash_table_size(numbers));
        workers[i] = key == NONE ? NONE : pair_map_get(numbers, 0, key);
    }
    return (int)g_hash_table_size(numbers);
}

static void add_to_spread(struct spread *spread, int64_t ns, bool is_first)
{
    spread->max = MAX(spread->max, ns);
    spread->min = is_first ? ns : MIN(spread->min, ns);
    calls_add(&spread->avg, ns);
}

static void end_worker(struct walk *walk)
{
    for (guint i = 0; i < walk->touched->len; i++) {
        struct sums *sums = &walk->sums[g_array_index(walk->touched, int, i)];
        if (!sums->workers || sums->self_ns > sums->row.self.max)
            sums->row.heaviest = walk->thread;
        add_to_spread(&sums->row.self, sums->self_ns, !sums->workers);
        add_to_spread(&sums->row.total, sums->total_ns, !sums->workers);
        *sums = (struct sums){.workers = sums->workers + 1, .row = sums->row};
    }
    g_array_set_size(walk->touched, 0);
}

static void visit(int index, int step, void *data)
{
    struct walk *walk = data;
    const struct context *context = profile_context(walk->profile, index);
    if (context->parent == NONE && walk->workers[context->thread] != walk->workers[walk->thread]) {
        end_worker(walk);
        walk->thread = context->thread;
    }
    struct sums *sums = &walk->sums[context->function];
    if (walk->workers[walk->thread] == NONE)
        return;
    if (!sums->is_touched)
        g_array_append_val(walk->touched, context->function);
    sums->is_touched = true;
    if (step > 0)
        calls_add(&walk->sums[profile_function_of(walk->profile, index)].self_ns,
                  context->costs.self.cpu_ns);
    if (step > 0 && !sums->depth)
        calls_add(&sums->total_ns, context->costs.total.cpu_ns);
    sums->depth += step;
}

static void walk_by_worker(struct walk *walk, int count)
{
    const Profile *profile = walk->profile;
    g_autofree int *parents = forest_parents(profile->contexts, offsetof(struct context, parent));
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(int), profile->contexts->len);
    for (int i = 0; i < profile_count(profile, contexts); i++)
        g_array_append_vals(keys, &(int){walk->workers[profile_context(profile, i)->thread] + 1},
                            1);
    g_autoptr(Groups) by_worker = groups_new(keys, 0, count + 1);
    forest_walk(parents, by_worker->rows, profile_count(profile, contexts), visit, walk);
    end_worker(walk);
}

void disparity_compute(Profile *profile)
{
    g_autofree int *workers = g_new(int, profile->threads->len + 1);
    int count = number_workers(profile, workers);
    if (count < 2)
        return;
    g_autofree struct sums *sums = g_new0(struct sums, profile->functions->len + 1);
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(int));
    walk_by_worker(&(struct walk){profile, workers, sums, touched, 0}, count);
    for (int i = 0; i < profile_count(profile, functions); i++) {
        struct disparity row = sums[i].row;
        row.function = i;
        row.self.avg /= count;
        row.total.avg /= count;
        if (sums[i].workers < count)
            row.self.min = row.total.min = 0;
        if (sums[i].workers)
            profile_add_disparity(profile, row);
    }
}

static int by_excess(gconstpointer a, gconstpointer b, gpointer profile)
{
    struct spread first = profile_disparity(profile, *(const int *)a)->self,
                  second = profile_disparity(profile, *(const int *)b)->self;
    return (first.max - first.avg < second.max - second.avg) -
           (first.max - first.avg > second.max - second.avg);
}

GArray *disparity_rank(const Profile *profile, const bool *chosen)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, disparities); i++)
        if (chosen[profile_disparity(profile, i)->function])
            g_array_append_val(rows, i);
    g_array_sort_with_data(rows, by_excess, (gpointer)profile);
    return rows;
}
