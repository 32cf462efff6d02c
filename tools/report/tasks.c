#include "analysis/tasks.h"

#include "report/report.h"

enum { LONGEST_COMMAND = 50 };

static void add_data(struct table *table, const Profile *profile, const struct task *task)
{
    const struct process *process = profile_process(profile, task->process);
    const struct thread *thread =
        task->thread == NONE ? NULL : profile_thread(profile, task->thread);
    g_autofree char *path =
        task->context == NONE ? NULL : profile_path(profile, task->context, NULL);
    table_add(table, cell_text(thread ? "thread" : "process"));
    table_add(table, cell_text(thread ? thread->name : process->command));
    const int64_t figures[] = {task->depth,
                               task->process + 1,
                               thread ? task->thread + 1 : UNKNOWN,
                               thread ? thread->tid : process->pid,
                               task->start_ns,
                               task->end_ns,
                               task->time.cpu_ns,
                               task->time.wait_ns,
                               thread ? UNKNOWN : process->exit_code,
                               thread ? UNKNOWN : process->signal,
                               task->creator == NONE ? UNKNOWN : task->creator + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_add(table, figures_optional(figures[i]));
    table_add(table, cell_text(path));
}

static char *status_of(const struct process *process)
{
    if (process->signal != UNKNOWN)
        return g_strdup_printf("signal %" G_GINT64_FORMAT, process->signal);
    return process->exit_code == UNKNOWN
               ? NULL
               : g_strdup_printf("exit %" G_GINT64_FORMAT, process->exit_code);
}

static void add_text(struct table *table, const struct page *page, const struct task *task)
{
    const Profile *profile = page->profile;
    const struct process *process = profile_process(profile, task->process);
    const struct thread *thread =
        task->thread == NONE ? NULL : profile_thread(profile, task->thread);
    table_add(table, figures_optional(thread ? thread->tid : process->pid));
    const int64_t times[] = {task->start_ns,
                             task->end_ns == UNKNOWN ? UNKNOWN : task->end_ns - task->start_ns,
                             task->time.cpu_ns, task->time.wait_ns};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        figures_add_time(table, (double)times[i]);
    g_autofree char *status = thread ? NULL : status_of(process);
    table_add(table, cell_text(status));

    const char *name = thread ? thread->name : process->command;
    bool is_cut = g_utf8_strlen(name, -1) > LONGEST_COMMAND;
    g_autofree char *shown =
        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_COMMAND));
    g_autofree char *path =
        task->context == NONE ? NULL : profile_path(profile, task->context, page->labels);
    g_autofree char *text =
        g_strdup_printf("%s %d: %s%s%s%s", thread ? "thread" : "process",
                        (thread ? task->thread : task->process) + 1, shown, is_cut ? "…" : "",
                        path ? "  from " : "", path ? path : "");
    figures_add_indented(table, task->depth, text);
}

void report_tasks(const struct page *page, const bool *threads, const bool *processes)
{
    struct table *table = page_begin_table(page);
    if (page->format == TABLE_TEXT)
        figures_add_columns(
            table,
            (const char *[]){"pid", "start", "lifetime", "cpu", "waiting", "status", "task", NULL},
            2);
    else
        figures_add_columns(table,
                            (const char *[]){"kind", "name", "depth", "process_id", "thread_id",
                                             "pid", "start_ns", "end_ns", "cpu_ns", "wait_ns",
                                             "exit_code", "signal", "creator_id", "creator_path",
                                             NULL},
                            0);
    g_autoptr(GArray) tasks = tasks_build(page->profile);
    for (guint i = 0; i < tasks->len; i++) {
        const struct task *task = &g_array_index(tasks, struct task, i);
        if (!(task->thread == NONE ? processes[task->process] : threads[task->thread]))
            continue;
        if (page->format == TABLE_TEXT)
            add_text(table, page, task);
        else
            add_data(table, page->profile, task);
    }
    page_end_table(page, table);
}
