/* What ran, and its processes and threads. */
#include "analysis/metrics.h"
#include "analysis/tasks.h"
#include "analysis/totals.h"
#include "viewer/viewer.h"

static void add_remarks(Node *run, const Profile *profile)
{
    Node *builds = pack_array(run, "builds"), *notes = pack_array(run, "notes");
    for (int i = 0; i < profile_count(profile, builds); i++) {
        const struct build *build = profile_build(profile, i);
        g_autofree char *text = g_strconcat(profile_module(profile, build->module)->name, ": ",
                                            build->compiler, " ", build->flags, NULL);
        pack_text(builds, NULL, text);
    }
    for (int i = 0; i < profile_count(profile, notes); i++)
        pack_text(notes, NULL, profile_note(profile, i)->text);
}

static void add_waits(Node *run, const Profile *profile)
{
    Node *waits = pack_array(run, "waits");
    for (int kind = 0; kind < DWELL_WAIT_KINDS; kind++) {
        int64_t ns = 0;
        for (int i = 0; i < profile_count(profile, waits); i++)
            if (g_strcmp0(profile_wait(profile, i)->kind, wait_kind_names[kind]) == 0)
                calls_add(&ns, profile_wait(profile, i)->ns);
        Node *wait = pack_object(waits, NULL);
        pack_text(wait, "kind", kind ? wait_kind_names[kind] : "");
        pack_number(wait, "ns", (double)ns);
    }
}

static void add_task(Node *node, const Profile *profile, const struct task *task)
{
    const struct process *process = profile_process(profile, task->process);
    const struct thread *thread =
        task->thread == NONE ? NULL : profile_thread(profile, task->thread);
    const struct {
        const char *key;
        int64_t value;
    } numbers[] = {{"depth", task->depth},
                   {"process", task->process},
                   {"thread", task->thread},
                   {"creator", task->creator},
                   {"rank", thread ? profile_rank_of(profile, task->thread) : process->rank},
                   {"start", task->start_ns},
                   {"end", task->end_ns},
                   {"cpu", task->time.cpu_ns},
                   {"wait", task->time.wait_ns},
                   {"exitCode", thread ? UNKNOWN : process->exit_code},
                   {"signal", thread ? UNKNOWN : process->signal}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        pack_number(node, numbers[i].key, (double)numbers[i].value);
    pack_text(node, "name", thread ? thread->name : process->command);
    pack_text(node, "host", process->host);
    Node *stack = pack_array(node, "stack");
    for (int at = task->context; at != NONE; at = profile_context(profile, at)->parent)
        pack_number(stack, NULL, profile_context(profile, at)->function);
}

void viewer_add_run(Pack *pack, const Profile *profile)
{
    const struct run *row = profile_run(profile, 0);
    struct overall overall = totals_overall(profile);
    Node *run = pack_object(pack->root, "run");
    pack_text(run, "command", row->command);
    pack_text(run, "host", row->host);
    pack_text(run, "processor", row->processor);
    pack_number(run, "startedMs", (double)row->started_unix_ns / 1e6);
    pack_number(run, "wall", (double)row->wall_ns);
    pack_number(run, "cpu", (double)overall.time.cpu_ns);
    pack_number(run, "wait", (double)overall.time.wait_ns);
    pack_number(run, "overhead", (double)overall.overhead_ns);
    pack_number(run, "overheadPercent", totals_overhead_percent(overall));
    pack_number(run, "calls", (double)overall.calls);
    pack_number(run, "peakBytes", (double)row->peak_bytes);
    pack_number(run, "repetitions", profile_count(profile, repetitions));
    add_remarks(run, profile);
    add_waits(run, profile);
    Node *metrics = pack_array(pack->root, "metrics"), *nodes = pack_array(pack->root, "tasks");
    for (int metric = 0; metric < metrics_count(profile); metric++)
        pack_text(metrics, NULL, metrics_name(profile, metric));
    g_autoptr(GArray) tasks = tasks_build(profile);
    for (guint i = 0; i < tasks->len; i++)
        add_task(pack_object(nodes, NULL), profile, &g_array_index(tasks, struct task, i));
}
