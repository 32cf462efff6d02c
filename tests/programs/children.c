/* Starts a child in every way, and each makes the same calls. */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

KEEP void tick(void)
{
    FENCE();
}

KEEP int ticks(void *unused)
{
    for (int i = 0; i < 100; i++)
        tick();
    return unused != NULL;
}

UNSEEN void reap(const char *how, pid_t pid)
{
    int status = -1;
    if (pid == 0)
        _exit(ticks(NULL));
    waitpid(pid, &status, 0);
    printf("%s %d\n", how, status);
    fflush(stdout);
}

HIDDEN static pid_t forks_unseen(void)
{
    pid_t pid = _Fork();
    FENCE();
    return pid;
}

KEEP void forks(void)
{
    static _Alignas(16) char stack[65536];
    reap("fork", fork());
    reap("_Fork", forks_unseen());
#ifdef __s390x__
    reap("syscall", (pid_t)syscall(SYS_clone, 0, SIGCHLD, 0, 0, 0));
#else
    reap("syscall", (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
#endif
    reap("clone", clone(ticks, stack + sizeof stack, SIGCHLD, NULL));
}

KEEP void spawns(char **words)
{
    char command[8192];
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (pid == 0)
        _exit(execv(*words, words));
    reap("vfork", pid);
    posix_spawn(&pid, *words, NULL, NULL, words, environ);
    reap("posix_spawn", pid);
    snprintf(command, sizeof command, "exec $EMULATOR '%s' child", program_invocation_name);
    printf("system %d\n", system(command));
    printf("popen %d\n", pclose(popen(command, "r")));
}

/* With a program, it ends by becoming that. */
int main(int argc, char **argv)
{
    ticks(NULL);
    if (is_word(argc, argv, "child"))
        return 0;
    forks();
    spawns(again(argv, "child"));
    printf("failed %d\n", execl("/nowhere", "nowhere", NULL));
    ticks(NULL);
    fflush(stdout);
    return execl("/bin/sh", "sh", "-c", "echo \"$@\"; exec $EMULATOR \"$0\"", argv[1], "2", "3",
                 "4", "5", "6", "7", "8", "9", NULL);
}
