#include "toolchain/mpi.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dwell_recording.h"
#include "toolchain/invocation.h"

static const char *const sources[] = {"collectives.c", "members.c", "pairs.c", "requests.c",
                                      "windows.c"};

bool mpi_is_compiler(const char *compiler)
{
    g_autofree char *name = g_path_get_basename(compiler);
    return g_str_has_prefix(name, "mpi") || g_str_has_prefix(name, "h5p");
}

/* Wrappers made with another MPI's header would crash the program. */
static bool links_library(char *compiler, const char *library)
{
    g_autofree char *shown = NULL;
    g_auto(GStrv) words = NULL;
    return g_spawn_sync(NULL, (char *[]){compiler, "-show", NULL}, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &shown, NULL,
                        NULL, NULL) &&
           g_shell_parse_argv(shown, NULL, &words, NULL) &&
           g_strcmp0(invocation_read((const char *const *)words + 1).mpi_library, library) == 0;
}

char *mpi_find_compiler(const char *library)
{
    if (!library)
        return NULL;
    /* MPICH's mpicc will not run inside itself. */
    g_unsetenv("MPICH_RECURSION_CHECK");
    g_autofree char *beside = g_canonicalize_filename("../../bin/mpicc", library);
    char *candidates[] = {beside, "mpicc", "mpicc.openmpi", "mpicc.mpich"};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (links_library(candidates[i], library))
            return g_strdup(candidates[i]);
    return NULL;
}

/* The linker runs in this process's place, and leaves nobody to delete a file. */
static char *path_of(int file)
{
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
}

static bool start(const char *compiler, const char *folder, const char *name, const char *object,
                  int log, GPid *pid, GError **error)
{
    g_autofree char *source = g_build_filename(folder, name, NULL);
    const char *words[] = {compiler,
                           "-x",
                           "c",
                           "-std=gnu11",
                           "-O1",
                           "-g0",
                           "-fPIC",
                           "-fvisibility=hidden",
                           "-fasynchronous-unwind-tables",
                           "-w",
                           "-c",
                           source,
                           "-o",
                           object,
                           NULL};
    return g_spawn_async_with_fds(NULL, (char **)words, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, pid,
                                  -1, log, log, error);
}

static void explain(const char *compiler, int log, GError **error)
{
    g_autofree char *path = path_of(log), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    error_set(
        error,
        "%s cannot compile dwell's wrappers of MPI, which need MPI 3.0; name the C compiler of "
        "your MPI with 'dwell compile --mpi', or give that 'none'. It said: %.600s",
        compiler, text ? text : "");
}

GStrv mpi_build_wrappers(const char *compiler, const Installation *installation, GError **error)
{
    g_autofree char *folder = g_build_filename(installation->helpers, "mpi", NULL);
    g_auto(GStrv) objects = g_new0(char *, G_N_ELEMENTS(sources) + 1);
    GPid pids[G_N_ELEMENTS(sources)];
    int log = memfd_create("log", MFD_CLOEXEC);
    size_t started = 0;
    for (; started < G_N_ELEMENTS(sources); started++) {
        int object = memfd_create(sources[started], 0);
        if (object < 0) {
            error_set(error, "cannot make a file in memory: %s", g_strerror(errno));
            break;
        }
        objects[started] = path_of(object);
        if (!start(compiler, folder, sources[started], objects[started], log, &pids[started],
                   error))
            break;
    }
    bool has_worked = true;
    for (size_t i = 0; i < started; i++) {
        int status;
        has_worked &= waitpid(pids[i], &status, 0) == pids[i] && status == 0;
    }
    if (started < G_N_ELEMENTS(sources))
        return NULL;
    if (!has_worked)
        explain(compiler, log, error);
    return has_worked ? g_steal_pointer(&objects) : NULL;
}

GStrv mpi_forward_settings(GStrv environment)
{
    g_auto(GStrv) original = g_strdupv(environment);
    for (char **entry = original; *entry; entry++) {
        g_autofree char *copy = g_strconcat(DWELL_FORWARDED_PREFIX, *entry, NULL);
        g_auto(GStrv) halves = g_strsplit(copy, "=", 2);
        if (g_str_has_prefix(*entry, "DWELL_") && halves[1])
            environment = g_environ_setenv(environment, halves[0], halves[1], TRUE);
    }
    return environment;
}
