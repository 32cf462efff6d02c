#include "analysis/scaling.h"

#include <math.h>
#include <string.h>

/* A function has stopped scaling below this efficiency, if it loses this part of the run. */
#define POOR_PERCENT 75
#define LEAST_LOST_PART 0.02

#define OVERSEEN_PART 0.9

struct turn {
    int64_t ns;
    int step;
};

static bool is_of_kind(const struct wait *wait, enum dwell_wait_kind kind)
{
    return strcmp(wait->kind, wait_kind_names[kind]) == 0;
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    const struct turn *first = a, *second = b;
    return first->ns != second->ns ? (first->ns > second->ns) - (first->ns < second->ns)
                                   : first->step - second->step;
}

/* For each thread, whether it spent nearly the mean life of those that it started waiting for
 * them. */
static bool *find_overseers(const Profile *profile)
{
    g_autofree struct {
        double waited_ns, lives_ns, started;
    } *sums = g_malloc0_n(profile->threads->len + 1, sizeof *sums);
    for (int i = 0; i < profile_count(profile, waits); i++) {
        const struct wait *wait = profile_wait(profile, i);
        if (is_of_kind(wait, DWELL_WAIT_JOIN) || is_of_kind(wait, DWELL_WAIT_CHILD))
            sums[profile_context(profile, wait->context)->thread].waited_ns += (double)wait->ns;
    }
    for (int i = 0; i < profile_count(profile, origins); i++) {
        const struct origin *origin = profile_origin(profile, i);
        const struct thread *thread =
            origin->thread == NONE ? NULL : profile_thread(profile, origin->thread);
        const struct process *process =
            origin->process == NONE ? NULL : profile_process(profile, origin->process);
        sums[origin->creator].started++;
        sums[origin->creator].lives_ns += thread ? (double)thread->end_ns - (double)thread->start_ns
                                          : process
                                              ? (double)process->end_ns - (double)process->start_ns
                                              : 0;
    }
    bool *overseers = g_new(bool, profile->threads->len + 1);
    for (int i = 0; i < profile_count(profile, threads); i++)
        overseers[i] = sums[i].waited_ns > 0 &&
                       sums[i].waited_ns * sums[i].started >= OVERSEEN_PART * sums[i].lives_ns &&
                       sums[i].started > 0;
    return overseers;
}

int scaling_workers(const Profile *profile)
{
    g_autofree bool *overseers = find_overseers(profile);
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(struct turn));
    for (int i = 0; i < profile_count(profile, threads); i++) {
        const struct thread *thread = profile_thread(profile, i);
        if (!overseers[i])
            g_array_append_vals(turns, (struct turn[]){{thread->start_ns, 1}, {thread->end_ns, -1}},
                                2);
    }
    g_array_sort(turns, earliest_first);
    int most = 1, now = 0;
    for (guint i = 0; i < turns->len; i++) {
        now += g_array_index(turns, struct turn, i).step;
        most = MAX(most, now);
    }
    return most;
}

static bool is_complete(const Profile *profile, int thread)
{
    return !profile_repetition(
                profile,
                profile_process(profile, profile_thread(profile, thread)->process)->repetition)
                ->is_cut_short;
}

/* One function's time in one repetition. */
struct load {
    int thread, repetition; /* that were added last */
    double thread_ns, busiest_ns, all_ns;
    double sum_ns; /* of the repetitions before */
};

/* Threads that come and go may be more than the workers. */
static void end_repetition(struct load *load, int workers)
{
    *load = (struct load){.thread = NONE,
                          .sum_ns = load->sum_ns + fmax(load->busiest_ns, load->all_ns / workers)};
}

static double *measure_contexts(const Profile *profile)
{
    double *times = g_new(double, profile->contexts->len + 1);
    for (int i = 0; i < profile_count(profile, contexts); i++)
        times[i] = (double)profile_context(profile, i)->costs.self.cpu_ns;
    for (int i = 0; i < profile_count(profile, waits); i++)
        if (is_of_kind(profile_wait(profile, i), DWELL_WAIT_LOCK))
            times[profile_wait(profile, i)->context] += (double)profile_wait(profile, i)->ns;
    return times;
}

/* A thread's contexts are together, and so are a repetition's threads. */
static struct load *measure_functions(const Profile *profile, int workers)
{
    g_autofree double *times = measure_contexts(profile);
    struct load *loads = g_new0(struct load, profile->functions->len + 1);
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        int thread = profile_context(profile, i)->thread;
        int repetition =
            profile_process(profile, profile_thread(profile, thread)->process)->repetition;
        struct load *load = &loads[profile_function_of(profile, i)];
        if (!is_complete(profile, thread))
            continue;
        if (load->repetition != repetition)
            end_repetition(load, workers);
        load->thread_ns = (load->thread == thread ? load->thread_ns : 0) + times[i];
        load->busiest_ns = fmax(load->busiest_ns, load->thread_ns);
        load->all_ns += times[i];
        load->thread = thread;
        load->repetition = repetition;
    }
    for (int i = 0; i < profile_count(profile, functions); i++)
        end_repetition(&loads[i], workers);
    return loads;
}

/* Returns their number. */
static int add_up_repetitions(const Profile *profile, double *wall_ns)
{
    int count = 0;
    for (int i = 0; i < profile_count(profile, repetitions); i++) {
        count += !profile_repetition(profile, i)->is_cut_short;
        *wall_ns += profile_repetition(profile, i)->is_cut_short
                        ? 0
                        : (double)profile_repetition(profile, i)->wall_ns;
    }
    return MAX(count, 1);
}

static void add_run(Scaling *scaling, const Profile *profile, int index)
{
    struct scaled_run *run = &g_array_index(scaling->runs, struct scaled_run, index);
    int repetitions = add_up_repetitions(profile, &run->pace.ns);
    run->pace.ns /= repetitions;
    g_autofree struct load *loads = measure_functions(profile, run->workers);
    const int *keys = scaling->matching->keys->pdata[run->profile];
    for (int i = 0; i < profile_count(profile, functions); i++)
        if (strcmp(profile_function(profile, i)->name, "[OpenMP idle]") != 0)
            g_array_index(scaling->functions, struct scaled_function, keys[i]).paces[index].ns =
                loads[i].sum_ns / repetitions;
}

/* Returns the time that it has lost. */
static double set_pace(const Scaling *scaling, int index, struct pace *pace, double first_ns)
{
    const struct scaled_run *runs = (const struct scaled_run *)scaling->runs->data;
    double ideal = (double)runs[index].workers / runs->workers;
    pace->speedup = pace->ns > 0 ? first_ns / pace->ns : UNKNOWN;
    pace->efficiency = pace->ns > 0 ? 100 * pace->speedup / ideal : UNKNOWN;
    return pace->ns - first_ns / ideal;
}

static void judge(const Scaling *scaling, struct scaled_function *function)
{
    for (int i = 0; i < (int)scaling->runs->len; i++) {
        function->lost_ns = set_pace(scaling, i, &function->paces[i], function->paces->ns);
        bool is_poor =
            function->paces[i].efficiency < POOR_PERCENT &&
            function->lost_ns >
                LEAST_LOST_PART * g_array_index(scaling->runs, struct scaled_run, i).pace.ns;
        function->stops_at = !is_poor ? NONE : function->stops_at == NONE ? i : function->stops_at;
    }
}

static int fewest_first(gconstpointer a, gconstpointer b)
{
    return ((const struct scaled_run *)a)->workers - ((const struct scaled_run *)b)->workers;
}

static int by_loss(gconstpointer a, gconstpointer b)
{
    double first = ((const struct scaled_function *)a)->lost_ns,
           second = ((const struct scaled_function *)b)->lost_ns;
    return (first < second) - (first > second);
}

static void clear_function(gpointer function)
{
    g_free(((struct scaled_function *)function)->paces);
}

Scaling *scaling_new(Profile *const *profiles, int count)
{
    Scaling *scaling = g_new(Scaling, 1);
    *scaling = (Scaling){matching_new(profiles, count),
                         g_array_new(FALSE, FALSE, sizeof(struct scaled_run)),
                         g_array_new(FALSE, FALSE, sizeof(struct scaled_function))};
    g_array_set_clear_func(scaling->functions, clear_function);
    for (int i = 0; i < count; i++)
        g_array_append_vals(
            scaling->runs,
            &(struct scaled_run){.profile = i, .workers = scaling_workers(profiles[i])}, 1);
    g_array_sort(scaling->runs, fewest_first);
    for (int key = 0; key < (int)scaling->matching->functions->len; key++)
        g_array_append_vals(
            scaling->functions,
            &(struct scaled_function){key, g_new0(struct pace, (gsize)count), 0, NONE}, 1);
    struct scaled_run *runs = (struct scaled_run *)scaling->runs->data;
    for (int i = 0; i < count; i++) {
        add_run(scaling, profiles[runs[i].profile], i);
        set_pace(scaling, i, &runs[i].pace, runs->pace.ns);
    }
    for (guint i = 0; i < scaling->functions->len; i++)
        judge(scaling, &g_array_index(scaling->functions, struct scaled_function, i));
    g_array_sort(scaling->functions, by_loss);
    return scaling;
}

void scaling_free(Scaling *scaling)
{
    matching_free(scaling->matching);
    g_array_unref(scaling->runs);
    g_array_unref(scaling->functions);
    g_free(scaling);
}
