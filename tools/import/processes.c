#include "import/processes.h"

#include <string.h>
#include <sys/wait.h>

#include "base/heap.h"
#include "base/text.h"

static const char *const clock_names[DWELL_CLOCK_KINDS] = {[DWELL_CLOCK_MONOTONIC] = "monotonic",
                                                           [DWELL_CLOCK_TSC] = "tsc",
                                                           [DWELL_CLOCK_CNTVCT] = "cntvct",
                                                           [DWELL_CLOCK_RDTIME] = "rdtime"};

/* What is known of a process besides its row. */
struct notes {
    bool has_recording;
    /* Heaps of its shells, or null: those yet to start, by when; and the others, newest first. */
    GArray *coming_shells, *started_shells;
    struct origin last_call; /* of its main thread: where an exec came from */
};

struct reaping {
    int reaper; /* a process */
    uint32_t pid;
    int wait_status;
    int64_t ns;
};

/* A process that had a number, or a reaping of it. */
struct holder {
    const char *host; /* kept by the profile, so equal ones are the same */
    int64_t pid;
    int64_t ns;
    int index;
};

struct processes {
    Profile *profile;
    int repetition;
    GArray *notes;
    GArray *reapings;
    GTree *by_pid;          /* of struct holder, with the starts of processes */
    GTree *reapings_by_pid; /* the same with their instants negated, so the earliest is first */
    GHashTable *forks;      /* "process address" -> struct origin */
};

const char *processes_command(Profile *profile, const char *arguments, size_t size)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    while (size && !arguments[size - 1])
        size--;
    for (size_t start = 0; start < size; start += strlen(words->pdata[words->len - 1]) + 1)
        g_ptr_array_add(words, g_strndup(arguments + start, size - start));
    g_ptr_array_add(words, NULL);
    g_autofree char *line = text_command_line((const char *const *)words->pdata);
    return profile_keep(profile, line);
}

static struct notes *notes_of(const Processes *processes, int index)
{
    return &g_array_index(processes->notes, struct notes, index);
}

static void clear_notes(gpointer data)
{
    struct notes *notes = data;
    g_clear_pointer(&notes->coming_shells, g_array_unref);
    g_clear_pointer(&notes->started_shells, g_array_unref);
}

const char *processes_host(Profile *profile, const struct dwell_header *header)
{
    g_autofree char *host = g_strndup(header->host, sizeof header->host);
    return profile_keep(profile, host);
}

/* Those of one number are together, the latest first. */
static int compare_holders(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    const struct holder *first = a, *second = b;
    if (first->host != second->host)
        return strcmp(first->host, second->host);
    if (first->pid != second->pid)
        return first->pid < second->pid ? -1 : 1;
    if (first->ns != second->ns)
        return first->ns > second->ns ? -1 : 1;
    return second->index - first->index;
}

static void add_holder(GTree *holders, struct holder holder)
{
    g_tree_insert(holders, g_memdup2(&holder, sizeof holder), NULL);
}

static void set_pid(Processes *processes, int index, int64_t pid)
{
    struct process *process = profile_process(processes->profile, index);
    add_holder(processes->by_pid, (struct holder){process->host, pid, process->start_ns, index});
    process->pid = pid;
}

/* The index of the last with that number up to `ns`; or NONE. */
static int find_by_pid(GTree *holders, const char *host, int64_t pid, int64_t ns)
{
    GTreeNode *node = g_tree_lower_bound(holders, &(struct holder){host, pid, ns, INT_MAX});
    const struct holder *found = node ? g_tree_node_key(node) : NULL;
    return found && found->host == host && found->pid == pid ? found->index : NONE;
}

static int add_row(Processes *processes, int parent, const char *host, const char *command,
                   int64_t start_ns)
{
    struct notes notes = {.last_call.creator = NONE};
    g_array_append_val(processes->notes, notes);
    return profile_add_process(
        processes->profile,
        (struct process){
            .parent = parent,
            .repetition = parent == NONE ? processes->repetition
                                         : profile_process(processes->profile, parent)->repetition,
            .host = host,
            .pid = UNKNOWN,
            .rank = UNKNOWN,
            .command = command,
            .start_ns = start_ns,
            .end_ns = UNKNOWN,
            .exit_code = UNKNOWN,
            .signal = UNKNOWN});
}

static void set_status(struct process *process, int wait_status, int64_t end_ns)
{
    process->exit_code = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : UNKNOWN;
    process->signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : UNKNOWN;
    /* A parent may be slow to ask. */
    if (process->end_ns == UNKNOWN)
        process->end_ns = MAX(end_ns, process->start_ns);
}

static void add_reaping(Processes *processes, const char *host, struct reaping reaping)
{
    add_holder(processes->reapings_by_pid,
               (struct holder){host, reaping.pid, -reaping.ns, (int)processes->reapings->len});
    g_array_append_val(processes->reapings, reaping);
}

Processes *processes_new(Profile *profile)
{
    Processes *processes = g_new(Processes, 1);
    *processes =
        (Processes){.profile = profile,
                    .notes = g_array_new(FALSE, FALSE, sizeof(struct notes)),
                    .by_pid = g_tree_new_full(compare_holders, NULL, g_free, NULL),
                    .reapings = g_array_new(FALSE, FALSE, sizeof(struct reaping)),
                    .reapings_by_pid = g_tree_new_full(compare_holders, NULL, g_free, NULL),
                    .forks = g_hash_table_new_full(hash_text, g_str_equal, g_free, g_free)};
    g_array_set_clear_func(processes->notes, clear_notes);
    return processes;
}

void processes_repeat(Processes *processes, int repetition)
{
    processes->repetition = repetition;
}

void processes_add_launch(Processes *processes, const struct launch_record *launch,
                          const struct dwell_header *first, bool is_recorded)
{
    Profile *profile = processes->profile;
    const char *host = processes_host(profile, first);
    if (!is_recorded)
        set_pid(processes,
                add_row(processes, NONE, host, profile_keep(profile, launch->command),
                        MAX(launch->start_ns - (int64_t)first->start_ns, 0)),
                launch->pid);
    add_reaping(processes, host,
                (struct reaping){NONE, (uint32_t)launch->pid, (int)launch->wait_status,
                                 MAX(launch->end_ns - (int64_t)first->start_ns, 0)});
}

void processes_free(Processes *processes)
{
    g_array_unref(processes->notes);
    g_tree_unref(processes->by_pid);
    g_hash_table_unref(processes->forks);
    g_array_unref(processes->reapings);
    g_tree_unref(processes->reapings_by_pid);
    g_free(processes);
}

static void add_origin(Processes *processes, int process, struct origin origin)
{
    origin.thread = NONE;
    origin.process = process;
    if (origin.creator != NONE)
        profile_add_origin(processes->profile, origin);
}

static char *fork_key(int process, uint64_t address)
{
    return g_strdup_printf("%d %" G_GUINT64_FORMAT, process, address);
}

static void expect_shell(const Processes *processes, int shell)
{
    const struct process *row = profile_process(processes->profile, shell);
    struct notes *notes = notes_of(processes, row->parent);
    if (!notes->coming_shells) {
        notes->coming_shells = heap_new();
        notes->started_shells = heap_new();
    }
    heap_push(notes->coming_shells, (struct heap_item){.key = row->start_ns, .value = shell});
}

/* The newest shell of `parent` that was running at `ns`, and whose pid is not known yet. It is
 * found only once. One that has ended is dropped, as later recordings cannot be its own either. */
static int take_shell(const Processes *processes, int parent, int64_t ns)
{
    GArray *coming = notes_of(processes, parent)->coming_shells;
    GArray *started = notes_of(processes, parent)->started_shells;
    while (coming && coming->len && g_array_index(coming, struct heap_item, 0).key <= ns) {
        int shell = heap_pop(coming).value;
        heap_push(started, (struct heap_item){.key = -shell, .value = shell});
    }
    while (started && started->len) {
        int shell = heap_pop(started).value;
        const struct process *row = profile_process(processes->profile, shell);
        if (row->start_ns > ns)
            expect_shell(processes, shell);
        else if (row->end_ns == UNKNOWN || ns <= row->end_ns)
            return shell;
    }
    return NONE;
}

/* The row of the process itself, if its parent has made one; or else of its nearest ancestor. */
static int find_nearest(Processes *processes, const struct dwell_header *header, const char *host,
                        int64_t start_ns)
{
    int own = find_by_pid(processes->by_pid, host, header->pid, start_ns);
    if (own != NONE && !notes_of(processes, own)->has_recording &&
        (profile_process(processes->profile, own)->end_ns == UNKNOWN ||
         profile_process(processes->profile, own)->end_ns >= start_ns))
        return own;
    for (size_t i = 0; i < G_N_ELEMENTS(header->ancestors) && header->ancestors[i]; i++) {
        int ancestor = find_by_pid(processes->by_pid, host, header->ancestors[i], start_ns);
        if (ancestor == NONE)
            continue;
        int shell = header->forked_as ? NONE : take_shell(processes, ancestor, start_ns);
        if (shell != NONE)
            set_pid(processes, shell, i ? header->ancestors[i - 1] : header->pid);
        return shell != NONE ? shell : ancestor;
    }
    return NONE;
}

int processes_add(Processes *processes, const struct thread_setting *setting, int replaced)
{
    Profile *profile = processes->profile;
    const struct dwell_header *header = setting->header;
    const char *host = processes_host(profile, header);
    int64_t start_ns = thread_run_ns(setting, header->start_ns);
    int index = replaced != NONE ? replaced : find_nearest(processes, header, host, start_ns);
    if (replaced != NONE || index == NONE || profile_process(profile, index)->pid != header->pid) {
        int parent = index;
        index = add_row(processes, parent, host, "", start_ns);
        set_pid(processes, index, header->pid);
        g_autofree char *key = fork_key(parent, header->forked_as);
        const struct origin *origin = replaced != NONE ? &notes_of(processes, replaced)->last_call
                                                       : g_hash_table_lookup(processes->forks, key);
        if (origin)
            add_origin(processes, index, *origin);
    }
    notes_of(processes, index)->has_recording = true;
    struct process *process = profile_process(profile, index);
    process->command = processes_command(profile, header->command, sizeof header->command);
    process->clock = clock_names[header->clock < DWELL_CLOCK_KINDS ? header->clock : 0];
    if (header->exit_code)
        process->exit_code = (header->exit_code - 1) % 256;
    if (setting->end_ns)
        process->end_ns = thread_run_ns(setting, setting->end_ns);
    return index;
}

/* A search of PATH may try several programs. A program with a recording speaks for itself. */
static bool has_run(const struct recorded_item *item, const struct recorded_thread *recorded,
                    const struct thread_setting *setting)
{
    const struct dwell_child *child = item->record;
    const struct recorded_item *next = item + 1;
    bool is_last =
        next == &g_array_index(recorded->children, struct recorded_item, recorded->children->len);
    if (child->kind == DWELL_CHILD_EXECUTED)
        return is_last && !setting->end_ns && recorded->record->stamp_ns <= child->start_ns;
    const struct dwell_child *following = is_last ? NULL : next->record;
    return child->kind == DWELL_CHILD_SHELL ||
           (child->kind == DWELL_CHILD_SPAWNED && child->pid &&
            !(following && following->kind == child->kind && following->pid == child->pid));
}

static void read_child(Processes *processes, const struct recorded_item *item,
                       const struct recorded_thread *recorded, const struct thread_setting *setting,
                       struct origin origin)
{
    Profile *profile = processes->profile;
    const struct dwell_child *child = item->record;
    const char *host = profile_process(profile, setting->process)->host;
    int64_t end_ns = thread_run_ns(setting, child->end_ns);
    if (child->kind == DWELL_CHILD_FORKED)
        g_hash_table_insert(processes->forks, fork_key(setting->process, item->address),
                            g_memdup2(&origin, sizeof origin));
    if (child->kind == DWELL_CHILD_REAPED && child->end_ns)
        add_reaping(
            processes, host,
            (struct reaping){setting->process, child->pid, (int)child->wait_status, end_ns});
    if (!has_run(item, recorded, setting))
        return;
    int index = add_row(processes, setting->process, host,
                        processes_command(profile, child->command, sizeof child->command),
                        thread_run_ns(setting, child->start_ns));
    add_origin(processes, index, origin);
    if (child->kind != DWELL_CHILD_SHELL) {
        set_pid(processes, index, child->pid);
        return;
    }
    expect_shell(processes, index);
    if (child->end_ns)
        set_status(profile_process(profile, index), (int)child->wait_status, end_ns);
}

void processes_read_thread(Processes *processes, const struct recorded_thread *recorded,
                           const struct thread_setting *setting, const int *edge_contexts)
{
    struct origin origin = {.creator = profile_count(processes->profile, threads) - 1};
    for (guint i = 0; i < recorded->children->len; i++) {
        const struct recorded_item *item =
            &g_array_index(recorded->children, struct recorded_item, i);
        origin.context = edge_contexts[item->edge];
        read_child(processes, item, recorded, setting, origin);
    }
    origin.context = edge_contexts[thread_top_edge(recorded)];
    if (recorded->record->tid == setting->header->pid)
        notes_of(processes, setting->process)->last_call = origin;
}

int64_t processes_killed_ns(const Processes *processes, int index, int *signal)
{
    const struct process *process = profile_process(processes->profile, index);
    if (process->signal != UNKNOWN) {
        *signal = (int)process->signal;
        return process->end_ns;
    }
    int next =
        find_by_pid(processes->reapings_by_pid, process->host, process->pid, -process->start_ns);
    if (next == NONE)
        return UNKNOWN;
    const struct reaping *reaping = &g_array_index(processes->reapings, struct reaping, next);
    *signal = WIFSIGNALED(reaping->wait_status) ? WTERMSIG(reaping->wait_status) : 0;
    return *signal ? reaping->ns : UNKNOWN;
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    const struct reaping *first = a, *second = b;
    if (first->ns != second->ns)
        return first->ns < second->ns ? -1 : 1;
    return (first->pid > second->pid) - (first->pid < second->pid);
}

/* A child that nothing else tells of came from a library's own clone, or from a vfork with no exec.
 */
static void apply_reaping(Processes *processes, const struct reaping *reaping)
{
    Profile *profile = processes->profile;
    const char *host = profile_process(profile, MAX(reaping->reaper, 0))->host;
    int index = find_by_pid(processes->by_pid, host, reaping->pid, reaping->ns);
    if (index == NONE && reaping->reaper != NONE)
        set_pid(processes, index = add_row(processes, reaping->reaper, host, "?", reaping->ns),
                reaping->pid);
    if (index != NONE)
        set_status(profile_process(profile, index), reaping->wait_status, reaping->ns);
}

void processes_finish(Processes *processes)
{
    Profile *profile = processes->profile;
    g_autoptr(GArray) all = g_array_copy(processes->reapings);
    g_array_sort(all, earliest_first);
    for (guint i = 0; i < all->len; i++)
        apply_reaping(processes, &g_array_index(all, struct reaping, i));
    for (int i = 0; i < profile_count(profile, threads); i++) {
        struct process *process = profile_process(profile, profile_thread(profile, i)->process);
        process->end_ns = MAX(process->end_ns, profile_thread(profile, i)->end_ns);
    }
}
