/* The JSON of Chrome's trace events, as Perfetto reads it. Its pids and tids are dwell's ids, since
 * the kernel's need not be unique in a run. */
#include "analysis/tasks.h"
#include "base/json.h"
#include "export/export.h"

#define MICROSECONDS "%" G_GINT64_FORMAT ".%03d"
#define IN_MICROSECONDS(ns) (ns) / 1000, (int)((ns) % 1000)

struct trace {
    FILE *out;
    const Profile *profile;
    GPtrArray *names; /* quoted, by function; made at first use */
    const char *separator;
};

/* Leaves the object open. */
static void begin_event(struct trace *trace, char phase, int thread, const char *quoted_name)
{
    fprintf(trace->out, "%s{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":%s", trace->separator,
            phase, profile_thread(trace->profile, thread)->process + 1, thread + 1, quoted_name);
    trace->separator = ",\n";
}

static void add_instant(const struct trace *trace, const char *category, int64_t ns)
{
    fprintf(trace->out, ",\"cat\":\"%s\",\"ts\":" MICROSECONDS, category, IN_MICROSECONDS(ns));
}

static void write_name(struct trace *trace, int thread, const char *kind, const char *name)
{
    g_autofree char *quoted = json_quote(name);
    begin_event(trace, 'M', thread, kind);
    fprintf(trace->out, ",\"cat\":\"__metadata\",\"ts\":0,\"args\":{\"name\":%s}}", quoted);
}

/* An arrow binds to events of its own category at its two ends: an instant, and the slice that a
 * thread has for its whole life. */
static void write_arrow(struct trace *trace, int from, int to)
{
    const struct thread *creator = profile_thread(trace->profile, from);
    int64_t to_ns = profile_thread(trace->profile, to)->start_ns;
    int64_t from_ns = MIN(MAX(MIN(to_ns - 1, creator->end_ns - 1), creator->start_ns), to_ns);
    for (const char *phase = "isf"; *phase; phase++) {
        begin_event(trace, *phase, *phase == 'f' ? to : from, "\"start\"");
        add_instant(trace, "thread", *phase == 'f' ? to_ns : from_ns);
        fprintf(trace->out, ",\"id\":%d,\"bp\":\"e\"}", to + 1);
    }
}

static void write_thread(struct trace *trace, int index, const struct task *origin)
{
    const struct thread *thread = profile_thread(trace->profile, index);
    g_autofree char *path =
        origin->context == NONE ? NULL : profile_path(trace->profile, origin->context, NULL);
    g_autofree char *name = json_quote(thread->name), *quoted_path = json_quote(path ? path : "");
    write_name(trace, index, "\"thread_name\"", thread->name);
    begin_event(trace, 'X', index, name);
    add_instant(trace, "thread", thread->start_ns);
    fprintf(trace->out, ",\"dur\":" MICROSECONDS,
            IN_MICROSECONDS(MAX(thread->end_ns - thread->start_ns, 0)));
    fprintf(trace->out, ",\"args\":{\"tid\":%" G_GINT64_FORMAT ",\"started by\":%s}}", thread->tid,
            quoted_path);
}

static void write_process(struct trace *trace, int thread)
{
    const struct process *process =
        profile_process(trace->profile, profile_thread(trace->profile, thread)->process);
    g_autofree char *name =
        process->rank == UNKNOWN
            ? g_strdup(process->command)
            : g_strdup_printf("rank %" G_GINT64_FORMAT ": %s", process->rank, process->command);
    write_name(trace, thread, "\"process_name\"", name);
}

/* The first thread of a process was started where that was. */
static void write_tasks(struct trace *trace, const bool *threads)
{
    g_autoptr(GArray) tasks = tasks_build(trace->profile);
    g_autofree const struct task **of_processes =
        g_new0(const struct task *, trace->profile->processes->len + 1);
    g_autofree bool *is_named = g_new0(bool, trace->profile->processes->len + 1);
    for (guint i = 0; i < tasks->len; i++) {
        const struct task *task = &g_array_index(tasks, struct task, i);
        const struct task *origin = task->creator == NONE && of_processes[task->process]
                                        ? of_processes[task->process]
                                        : task;
        of_processes[task->process] = task->thread == NONE ? task : NULL;
        if (task->thread == NONE || !threads[task->thread])
            continue;
        if (!is_named[task->process])
            write_process(trace, task->thread);
        is_named[task->process] = true;
        if (origin->creator != NONE && threads[origin->creator])
            write_arrow(trace, origin->creator, task->thread);
        write_thread(trace, task->thread, origin);
    }
}

/* Whole slices of one start and length could be nested in either order. */
static void write_event(const struct event *event, int step, void *data)
{
    struct trace *trace = data;
    const struct context *context = profile_context(trace->profile, event->context);
    gpointer *name = &trace->names->pdata[context->function];
    *name = *name ? *name : json_quote(profile_function(trace->profile, context->function)->name);
    g_autofree char *wait =
        event->wait_kind ? g_strdup_printf("\"waiting: %s\"", wait_kind_names[event->wait_kind])
                         : NULL;
    begin_event(trace, step > 0 ? 'B' : 'E', context->thread, wait ? wait : *name);
    add_instant(trace, profile_event_kind(trace->profile, event),
                step > 0 ? event->start_ns : event->end_ns);
    fputs(event->is_estimate && step > 0 ? ",\"args\":{\"estimated\":true}}" : "}", trace->out);
}

bool export_chrome(FILE *out, const struct timeline *timeline, const bool *threads, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, profile_count(timeline->profile, functions));
    struct trace trace = {out, timeline->profile, names, "\n"};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    write_tasks(&trace, threads);
    bool is_whole = nesting_visit(timeline, write_event, &trace, error);
    fputs("\n]}\n", out);
    return is_whole;
}
