#include "analysis/tasks.h"

#include "base/forest.h"

/* Processes come first among the tasks, and then threads. */
static struct task *list_tasks(const Profile *profile)
{
    int processes = profile_count(profile, processes);
    struct task *tasks = g_new(struct task, profile->processes->len + profile->threads->len + 1);
    for (int i = 0; i < processes; i++) {
        const struct process *process = profile_process(profile, i);
        int64_t none = process->clock ? 0 : UNKNOWN;
        tasks[i] = (struct task){.process = i,
                                 .thread = NONE,
                                 .creator = NONE,
                                 .context = NONE,
                                 .start_ns = process->start_ns,
                                 .end_ns = process->end_ns,
                                 .time = {.cpu_ns = none, .wait_ns = none}};
    }
    for (int i = 0; i < profile_count(profile, threads); i++) {
        const struct thread *thread = profile_thread(profile, i);
        tasks[processes + i] =
            (struct task){.process = thread->process,
                          .thread = i,
                          .creator = NONE,
                          .context = NONE,
                          .start_ns = thread->start_ns,
                          .end_ns = thread->end_ns,
                          .time = {.cpu_ns = thread->cpu_ns, .wait_ns = thread->wait_ns}};
        times_add(&tasks[thread->process].time, tasks[processes + i].time);
    }
    for (int i = 0; i < profile_count(profile, origins); i++) {
        const struct origin *origin = profile_origin(profile, i);
        int index = origin->thread != NONE ? processes + origin->thread : origin->process;
        if (index != NONE) {
            tasks[index].creator = origin->creator;
            tasks[index].context = origin->context;
        }
    }
    return tasks;
}

static int parent_of(const Profile *profile, const struct task *task)
{
    if (task->creator != NONE)
        return profile_count(profile, processes) + task->creator;
    return task->thread != NONE ? task->process : profile_process(profile, task->process)->parent;
}

struct building {
    struct task *tasks;
    GArray *rows;
    int depth;
};

static int earliest_first(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct building *building = data;
    int64_t first = building->tasks[*(const int *)a].start_ns;
    int64_t second = building->tasks[*(const int *)b].start_ns;
    return (first > second) - (first < second);
}

static void visit(int index, int step, void *data)
{
    struct building *building = data;
    building->tasks[index].depth = building->depth;
    if (step > 0)
        g_array_append_val(building->rows, building->tasks[index]);
    building->depth += step;
}

GArray *tasks_build(const Profile *profile)
{
    int count = profile_count(profile, processes) + profile_count(profile, threads);
    g_autofree struct task *tasks = list_tasks(profile);
    g_autofree int *order = g_new(int, (gsize)count + 1);
    g_autofree int *parents = g_new(int, (gsize)count + 1);
    for (int i = 0; i < count; i++) {
        order[i] = i;
        parents[i] = parent_of(profile, &tasks[i]);
    }
    struct building building = {tasks, g_array_new(FALSE, FALSE, sizeof(struct task)), 0};
    g_qsort_with_data(order, count, sizeof *order, earliest_first, &building);
    forest_walk(parents, order, count, visit, &building);
    return building.rows;
}
