#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/database.h"
#include "import/capture/launch_record.h"
#include "import/coverage/gcov.h"
#include "import/symbols/inspect.h"
#include "report/report.h"
#include "store/store.h"
#include "toolchain/events.h"
#include "toolchain/installation.h"
#include "toolchain/launch.h"
#include "toolchain/mpi.h"

enum { KEPT_RUNS = 5, EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };

static char *output;
static gboolean quiet;
static char *traced;
static char **counters;
static int repetitions = 1;

static gboolean set_trace(G_GNUC_UNUSED const char *option, const char *patterns,
                          G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED GError **error)
{
    g_autofree char *earlier = traced;
    bool adds = patterns && earlier && strcmp(earlier, "1") != 0;
    traced = adds ? g_strconcat(earlier, ",", patterns, NULL) : g_strdup(patterns ? patterns : "1");
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write this database, not " DEFAULT_DATABASE,
     "DB"},
    {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print no summary", NULL},
    {"counters", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &counters,
     "Count these perf events, or flops and memory", "LIST"},
    {"repeat", 'r', 0, G_OPTION_ARG_INT, &repetitions, "Run it N times, into one database", "N"},
    {"trace", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, set_trace, "Time and keep every call",
     NULL},
    {"trace-function", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_trace,
     "The same, for these functions and what they call", "PATTERN"},
    {0},
};

struct job {
    GStrv command;
    const char *database;
    char *folder; /* of all runs; absolute */
    char *run_folder;
    char *counts_folder;
    struct inspection program;
    Snapshot *snapshot;
    GPtrArray *build_folders;
};

/* Makes a folder for this run alone. */
static bool make_run_folder(struct job *job, GError **error)
{
    const char *folder = runs_default_folder();
    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
        return fail(
            error,
            "%s is a symbolic link, which dwell does not write through; set " DWELL_OUTPUT_VARIABLE
            " to the folder itself",
            folder);
    g_autofree char *here = g_get_current_dir();
    job->folder =
        g_path_is_absolute(folder) ? g_strdup(folder) : g_build_filename(here, folder, NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, DWELL_RUN_PREFIX "%Y%m%d-%H%M%S-XXXXXX");
    job->run_folder = g_build_filename(job->folder, name, NULL);
    if (g_mkdir_with_parents(job->folder, 0777) != 0 || !g_mkdtemp_full(job->run_folder, 0777))
        return fail(error,
                    "cannot record into %s: %s; set " DWELL_OUTPUT_VARIABLE " to another folder",
                    folder, g_strerror(errno));
    job->counts_folder = g_build_filename(job->run_folder, "counts", NULL);
    return true;
}

/* Its sources may be edited while it runs. */
static void study_program(struct job *job)
{
    g_autofree char *path = g_find_program_in_path(*job->command);
    g_autoptr(Binary) binary = path ? binary_open(path, NULL) : NULL;
    job->program = inspect_program(binary);
    bool is_instrumented = job->program.has_hooks || job->program.has_runtime;
    g_autoptr(GArray) units = sources_units(is_instrumented ? binary_sources(binary) : NULL);
    for (guint i = 0; i < units->len; i++) {
        const struct unit_name *unit = &g_array_index(units, struct unit_name, i);
        snapshot_add_file(job->snapshot, unit->file);
        if (unit->folder &&
            !g_ptr_array_find_with_equal_func(job->build_folders, unit->folder, g_str_equal, NULL))
            g_ptr_array_add(job->build_folders, g_strdup(unit->folder));
    }
}

/* Null on failure; empty if nothing is to be counted. */
static char *prepare_counters(GError **error)
{
    if (!counters)
        return g_strdup("");
    g_autofree char *list = g_strjoinv(",", counters);
    g_autoptr(GArray) events = events_resolve(list, error);
    return events && events_probe(events, error) ? events_encode(events) : NULL;
}

/* Whatever lacks the runtime gets it preloaded: the hooks may be in a library, or in a child. */
static GStrv prepare_environment(struct job *job, GError **error)
{
    g_autofree char *events = prepare_counters(error);
    if (!events)
        return NULL;
    g_auto(GStrv) environment = g_get_environ();
    if (*events)
        environment = g_environ_setenv(environment, DWELL_PERF_VARIABLE, events, TRUE);
    study_program(job);
    if (!job->program.has_runtime) {
        g_autoptr(Installation) installation = installation_find(error);
        if (!installation)
            return NULL;
        g_autofree char *runtime =
            g_build_filename(installation->libraries, INSTALLATION_SHARED_RUNTIME, NULL);
        environment = launch_preload(environment, runtime, job->program.needs_address_sanitizer);
    }
    if (!make_run_folder(job, error))
        return NULL;
    g_autofree char *name = g_path_get_basename(job->run_folder);
    environment = g_environ_setenv(environment, DWELL_OUTPUT_VARIABLE, job->folder, TRUE);
    environment =
        g_environ_setenv(environment, DWELL_RUN_VARIABLE, name + strlen(DWELL_RUN_PREFIX), TRUE);
    if (traced)
        environment = g_environ_setenv(environment, DWELL_TRACE_VARIABLE, traced, TRUE);
    return gcov_divert(g_steal_pointer(&environment), job->counts_folder);
}

static void remove_empty_folders(const struct job *job)
{
    g_rmdir(job->run_folder);
    g_rmdir(job->folder);
}

static bool explain_silence(const struct job *job, int wait_status, GError **error)
{
    const char *name = *job->command;
    const struct inspection *program = &job->program;
    remove_empty_folders(job);
    if (WIFSIGNALED(wait_status) && (program->has_hooks || program->has_runtime))
        return fail(error, "%s was ended by signal %d (%s) before any profiling hook ran", name,
                    WTERMSIG(wait_status), g_strsignal(WTERMSIG(wait_status)));
    if (program->has_hooks && program->is_static)
        return fail(error,
                    "%s is static and lacks dwell's runtime; link it with 'dwell compile', or with "
                    "$(pkg-config --libs dwell)",
                    name);
    if (program->has_hooks)
        return fail(error,
                    "%s has profiling hooks, but none ran under dwell's runtime; link it with "
                    "'dwell compile'",
                    name);
    if (program->has_runtime)
        return fail(error,
                    "%s has dwell's runtime, but ran no profiling hooks and no regions; compile "
                    "its sources with "
                    "'dwell compile' too",
                    name);
    if (program->is_binary)
        return fail(error, "%s has no profiling hooks; rebuild it with 'dwell compile gcc ...'",
                    name);
    return fail(error,
                "nothing that %s started has profiling hooks; rebuild the program with 'dwell "
                "compile gcc ...'",
                name);
}

static gint64 to_ns(struct timeval time)
{
    return (time.tv_sec * G_USEC_PER_SEC + time.tv_usec) * 1000;
}

/* If a full disk prevents this, the profile only lacks these figures. */
static void record_launch(const struct job *job, const struct launch *launch, guint repetition)
{
    g_autofree char *command = text_command_line((const char *const *)job->command);
    struct launch_record record = {.command = command,
                                   .pid = launch->pid,
                                   .wait_status = launch->wait_status,
                                   .start_ns = launch->start_ns,
                                   .end_ns = launch->end_ns,
                                   .user_ns = to_ns(launch->usage.ru_utime),
                                   .system_ns = to_ns(launch->usage.ru_stime),
                                   .peak_bytes = launch->usage.ru_maxrss * 1024,
                                   .major_faults = launch->usage.ru_majflt,
                                   .minor_faults = launch->usage.ru_minflt};
    launch_record_write(job->run_folder, repetition, &record, NULL);
}

static struct launch launch_once(const struct job *job, GStrv common, guint repetition)
{
    g_autofree char *number = g_strdup_printf("%u", repetition);
    g_auto(GStrv) environment = g_strdupv(common);
    if (repetitions > 1)
        environment = g_environ_setenv(environment, DWELL_REPETITION_VARIABLE, number, TRUE);
    environment = mpi_forward_settings(environment);
    return launch_program(job->command, environment);
}

/* Each repetition reads a file on the standard input from the same place. They stop after one that
 * is ended by a signal, or otherwise than the first. Returns one that failed, if any did. */
static struct launch launch_all(const struct job *job, GStrv environment)
{
    off_t input = lseek(STDIN_FILENO, 0, SEEK_CUR);
    struct launch first = launch_once(job, environment, 0), last = first;
    g_autoptr(RecordedRun) recorded = runs_find(job->run_folder, NULL);
    for (int done = 1; recorded && !last.exec_errno; done++) {
        record_launch(job, &last, (guint)done - 1);
        if (done == repetitions)
            break;
        if (WIFSIGNALED(last.wait_status) || last.was_interrupted ||
            last.wait_status != first.wait_status) {
            command_say("stopping after %d of the %d repetitions", done, repetitions);
            break;
        }
        lseek(STDIN_FILENO, input, SEEK_SET);
        last = launch_once(job, environment, (guint)done);
    }
    return last.exec_errno || last.wait_status ? last : first;
}

static Coverage *collect_coverage(const struct job *job)
{
    Coverage *coverage = gcov_collect(job->counts_folder, job->build_folders);
    if (!coverage && job->program.has_coverage) {
        coverage = coverage_new();
        g_ptr_array_add(coverage->notes,
                        g_strdup("There are no line counts, as a program writes them only when it "
                                 "calls exit or returns from main."));
    }
    return coverage;
}

static void write_summary(const struct job *job, const Profile *profile, int wait_status)
{
    fputc('\n', stderr);
    if (WIFSIGNALED(wait_status))
        command_say("%s was ended by signal %d (%s)", *job->command, WTERMSIG(wait_status),
                    g_strsignal(WTERMSIG(wait_status)));
    else
        command_say("%s exited with status %d", *job->command, WEXITSTATUS(wait_status));
    struct page page = page_open(stderr, TABLE_TEXT, profile, false);
    report_summary(&page);
    page_close(&page);
    command_say("wrote %s; 'dwell report%s%s' shows it all", job->database, output ? " -i " : "",
                output ? output : "");
}

static bool conclude(const struct job *job, const struct launch *launch, GError **error)
{
    g_autoptr(Coverage) coverage = collect_coverage(job);
    g_autoptr(RecordedRun) recorded = runs_find(job->run_folder, NULL);
    if (!recorded)
        return explain_silence(job, launch->wait_status, error);
    g_autofree char *counts = g_build_filename(job->run_folder, RUNS_COVERAGE_NAME, NULL);
    g_autoptr(GError) trouble = NULL;
    if (coverage && !coverage_write(coverage, counts, &trouble))
        command_say("the line counts are lost: %s", trouble->message);
    g_autoptr(Profile) profile = database_import(
        recorded, job->database, (struct import_options){.snapshot = job->snapshot}, error);
    if (!profile)
        return false;
    runs_prune(job->folder, KEPT_RUNS);
    if (!quiet)
        write_summary(job, profile, launch->wait_status);
    return true;
}

static int profile_program(struct job *job)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) environment =
        store_check_destination(job->database, &error) ? prepare_environment(job, &error) : NULL;
    if (!environment)
        return command_fail(error);
    struct launch launch = launch_all(job, environment);
    if (launch.exec_errno) {
        remove_empty_folders(job);
        bool is_here =
            !strchr(*job->command, '/') && g_file_test(*job->command, G_FILE_TEST_IS_EXECUTABLE);
        command_say("cannot run %s: %s%s", *job->command, g_strerror(launch.exec_errno),
                    is_here ? "; write ./ before a program in this folder" : "");
        return launch.exec_errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
    }
    int status = conclude(job, &launch, &error) ? EXIT_SUCCESS : command_fail(error);
    if (WIFSIGNALED(launch.wait_status))
        launch_raise(WTERMSIG(launch.wait_status));
    return WEXITSTATUS(launch.wait_status) ? WEXITSTATUS(launch.wait_status) : status;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, true, (const GOptionEntry *[]){entries, NULL});
    if (!*operands)
        return command_misused(command, "name a program, as in 'dwell run ./prog'");
    if (repetitions < 1 || repetitions > PROFILE_MOST_REPETITIONS)
        return command_misused(command, "--repeat takes a number from 1 to %d",
                               PROFILE_MOST_REPETITIONS);
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_autoptr(GPtrArray) build_folders = g_ptr_array_new_with_free_func(g_free);
    struct job job = {.command = operands,
                      .database = output ? output : DEFAULT_DATABASE,
                      .snapshot = snapshot,
                      .build_folders = build_folders};
    int status = profile_program(&job);
    g_free(job.folder);
    g_free(job.run_folder);
    g_free(job.counts_folder);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "[--] PROGRAM [ARGUMENTS...]",
    .summary = "Run a program, and write its profile to a database",
    .details = "The exit status is the program's. The previous database is kept as DB.old.\n\n"
               "  dwell run ./prog input.dat\n"
               "  dwell run --counters cycles,instructions,cache-misses ./prog\n"
               "  dwell run --repeat 5 ./prog\n"
               "  dwell run --trace-function solve ./prog\n"
               "  dwell run -o fast.db -- ./prog -n 100\n",
    .run = run,
};
