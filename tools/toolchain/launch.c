#include "toolchain/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

/* g_spawn and posix_spawn would change which signals the program starts with ignored. Returns
 * the errno of a failed start. */
static int start(char *const *command, char *const *environment, const sigset_t *mask,
                 const struct sigaction *on_child, int *pid)
{
    int report[2], failure = 0;
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    if ((*pid = fork()) == 0) {
        sigaction(SIGCHLD, on_child, NULL);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvpe(command[0], command, environment);
        failure = errno;
        _exit(write(report[1], &failure, sizeof failure) < 0);
    }
    failure = *pid < 0 ? errno : 0;
    close(report[1]);
    if (!failure && read(report[0], &failure, sizeof failure) > 0)
        waitpid(*pid, NULL, 0);
    close(report[0]);
    return failure;
}

static void await(struct launch *launch, const sigset_t *watched)
{
    while (wait4(launch->pid, &launch->wait_status, WNOHANG, &launch->usage) == 0) {
        siginfo_t info;
        int number = sigwaitinfo(watched, &info);
        /* What the terminal sends, the program has had already. */
        bool from_terminal =
            number > 0 && info.si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
        launch->was_interrupted |=
            number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP;
        if (number > 0 && number != SIGCHLD && !from_terminal && info.si_pid != launch->pid)
            kill(launch->pid, number);
    }
}

struct launch launch_program(char *const *command, char *const *environment)
{
    sigset_t watched, mask;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        sigaddset(&watched, passed_on[i]);
    struct sigaction on_child;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
    sigprocmask(SIG_BLOCK, &watched, &mask);

    struct launch launch = {.start_ns = g_get_monotonic_time() * 1000};
    launch.exec_errno = start(command, environment, &mask, &on_child, &launch.pid);
    if (!launch.exec_errno)
        await(&launch, &watched);
    launch.end_ns = g_get_monotonic_time() * 1000;

    /* A signal that ended the program may be pending here too, and must not end the import. */
    while (sigtimedwait(&watched, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return launch;
}

GStrv launch_append(GStrv environment, const char *variable, const char *item)
{
    const char *old = g_environ_getenv(environment, variable);
    g_autofree char *value = old && *old ? g_strconcat(old, ":", item, NULL) : g_strdup(item);
    return g_environ_setenv(environment, variable, value, TRUE);
}

GStrv launch_preload(GStrv environment, const char *library, bool has_address_sanitizer)
{
    /* It refuses to start after any other library, although this one replaces none of its own. */
    if (has_address_sanitizer)
        environment = launch_append(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    if (!strchr(library, ' '))
        return launch_append(environment, "LD_PRELOAD", library);
    /* A space would split the path in LD_PRELOAD. */
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *name = g_path_get_basename(library);
    return launch_append(launch_append(environment, "LD_LIBRARY_PATH", folder), "LD_PRELOAD", name);
}

void launch_raise(int signal_number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    /* The program's core file is the one that matters. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(signal_number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
    _exit(128 + signal_number);
}
