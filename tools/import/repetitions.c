#include "import/repetitions.h"

#include <sys/wait.h>

struct known {
    struct launch_record launch; /* without a command, if there is none */
    bool is_recorded;            /* the process that was launched */
    bool is_entered;
};

struct repetitions {
    Profile *profile;
    const char *folder;
    struct dwell_header first;
    GArray *known;       /* by the profile's index */
    GHashTable *indices; /* the number in headers -> that */
};

static void clear_known(gpointer known)
{
    g_free(((struct known *)known)->launch.command);
}

Repetitions *repetitions_new(Profile *profile, const char *run_folder)
{
    Repetitions *repetitions = g_new(Repetitions, 1);
    *repetitions = (Repetitions){.profile = profile,
                                 .folder = run_folder,
                                 .known = g_array_new(FALSE, FALSE, sizeof(struct known)),
                                 .indices = pair_map_new()};
    g_array_set_clear_func(repetitions->known, clear_known);
    return repetitions;
}

void repetitions_free(Repetitions *repetitions)
{
    g_array_unref(repetitions->known);
    g_hash_table_unref(repetitions->indices);
    g_free(repetitions);
}

static struct known *known_at(const Repetitions *repetitions, int index)
{
    return &g_array_index(repetitions->known, struct known, index);
}

static int number_of(const struct dwell_header *header)
{
    return (int)MIN(header->repetition, PROFILE_MOST_REPETITIONS - 1);
}

static int64_t status_of(const struct launch_record *launch)
{
    enum { BY_SIGNAL = 128 };
    int status = (int)launch->wait_status;
    return !launch->command      ? UNKNOWN
           : WIFSIGNALED(status) ? BY_SIGNAL + WTERMSIG(status)
                                 : WEXITSTATUS(status);
}

void repetitions_expect(Repetitions *repetitions, const struct dwell_header *header)
{
    if (!repetitions->known->len)
        repetitions->first = *header;
    int index = pair_map_get(repetitions->indices, 0, number_of(header));
    if (index == NONE) {
        struct known known = {0};
        if (!launch_record_read(repetitions->folder, (guint)number_of(header), &known.launch))
            known = (struct known){0};
        g_array_append_val(repetitions->known, known);
        index = profile_add_repetition(repetitions->profile,
                                       (struct repetition){.status = status_of(&known.launch)});
        pair_map_set(repetitions->indices, 0, number_of(header), index);
    }
    known_at(repetitions, index)->is_recorded |=
        known_at(repetitions, index)->launch.pid == header->pid;
}

/* A running process's file may have been replaced since it was expected. */
void repetitions_enter(Repetitions *repetitions, Processes *processes,
                       const struct dwell_header *header)
{
    int index = MAX(pair_map_get(repetitions->indices, 0, number_of(header)), 0);
    struct known *known = known_at(repetitions, index);
    processes_repeat(processes, index);
    if (known->launch.command && !known->is_entered)
        processes_add_launch(processes, &known->launch, &repetitions->first, known->is_recorded);
    known->is_entered = true;
}

/* For those that nothing launched. */
static void measure_threads(const Profile *profile)
{
    g_autofree int64_t *starts = g_new(int64_t, profile->repetitions->len);
    for (int i = 0; i < profile_count(profile, repetitions); i++)
        starts[i] = i ? INT64_MAX : 0;
    for (int i = 0; i < profile_count(profile, threads); i++) {
        const struct thread *thread = profile_thread(profile, i);
        int index = profile_process(profile, thread->process)->repetition;
        struct repetition *row = profile_repetition(profile, index);
        starts[index] = MIN(starts[index], thread->start_ns);
        row->wall_ns = MAX(row->wall_ns, thread->end_ns - starts[index]);
    }
}

void repetitions_finish(const Repetitions *repetitions)
{
    Profile *profile = repetitions->profile;
    struct run *run = profile_run(profile, 0);
    run->user_ns = run->system_ns = run->peak_bytes = run->major_faults = run->minor_faults =
        UNKNOWN;
    measure_threads(profile);
    int64_t usual = profile_repetition(profile, 0)->status;
    for (int i = 0; i < profile_count(profile, repetitions); i++)
        usual = profile_repetition(profile, i)->status ? usual : 0;
    for (int i = 0; i < profile_count(profile, repetitions); i++) {
        const struct launch_record *launch = &known_at(repetitions, i)->launch;
        struct repetition *row = profile_repetition(profile, i);
        row->is_cut_short = row->status != usual;
        if (launch->command) {
            run->command = profile_keep(profile, launch->command);
            row->wall_ns = MAX(row->wall_ns, launch->end_ns - launch->start_ns);
            calls_add(&run->user_ns, launch->user_ns);
            calls_add(&run->system_ns, launch->system_ns);
            calls_add(&run->major_faults, launch->major_faults);
            calls_add(&run->minor_faults, launch->minor_faults);
            run->peak_bytes = MAX(run->peak_bytes, launch->peak_bytes);
        }
        calls_add(&run->wall_ns, row->wall_ns);
    }
}
