// Starts threads and processes in every usual way. usage: family [STATUS]
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#include <string>
#include <thread>

#include "subject.h"

extern "C" {

static char *self;

KEEP void work(const char *name)
{
    pthread_setname_np(pthread_self(), name);
    spin(100000);
}

KEEP int c11_body(void *)
{
    work("c11");
    return -7;
}

KEEP void starts_c11()
{
    thrd_t thread;
    int result = 0;
    thrd_create(&thread, c11_body, nullptr);
    thrd_join(thread, &result);
    printf("c11 %d\n", result);
}

KEEP void *posix_body(void *argument)
{
    work("posix");
    starts_c11();
    return argument;
}

KEEP void starts_posix()
{
    pthread_t thread;
    pthread_create(&thread, nullptr, posix_body, nullptr);
    pthread_join(thread, nullptr);
    FENCE();
}

KEEP void starts_cxx()
{
    std::thread(work, "cxx").join();
    FENCE();
}

__attribute__((no_instrument_function)) static void *unhooked_body(void *argument)
{
    pthread_setname_np(pthread_self(), "unhooked");
    spin(40000000);
    return argument;
}

KEEP void starts_unhooked()
{
    pthread_t thread;
    pthread_create(&thread, nullptr, unhooked_body, nullptr);
    pthread_join(thread, nullptr);
    FENCE();
}

KEEP void execs()
{
    execl(self, self, "11", nullptr);
    abort();
}

KEEP void forks()
{
    if (fork() == 0)
        raise(SIGKILL);
    wait(nullptr);
    if (fork() == 0)
        execs();
    wait(nullptr);
    FENCE();
}

KEEP void spawns()
{
    char status[] = "12", name[] = "false";
    char *own[] = {self, status, nullptr}, *other[] = {name, nullptr};
    pid_t pid;
    posix_spawn(&pid, self, nullptr, nullptr, own, environ);
    waitpid(pid, nullptr, 0);
    posix_spawnp(nullptr, name, nullptr, nullptr, other, environ);
    wait(nullptr);
    FENCE();
}

/* The pipe tells when the grandchild has ended. */
KEEP void daemonises()
{
    int ends[2];
    if (pipe(ends) == 0 && fork() == 0)
        _exit(fork() == 0 ? 16 : 0);
    close(ends[1]);
    wait(nullptr);
    if (read(ends[0], ends, 1) != 0)
        abort();
}

KEEP void runs_others()
{
    execl("/absent", "absent", nullptr);
    if (fork() == 0)
        _exit(execlp("sh", "sh", "-c", "exit $4", "a", "b", "c", "d", "17", nullptr));
    wait(nullptr);
    if (vfork() == 0) // NOLINT(bugprone-*,clang-analyzer-*)
        _exit(execlp("true", "true", nullptr));
    wait(nullptr);
    FENCE();
}

KEEP void uses_shells()
{
    printf("system %d\n", system((std::string(self) + " 13; exit 14").c_str()));
    printf("popen %d\n", pclose(popen(("exec " + std::string(self) + " 15").c_str(), "r")));
}
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return atoi(argv[1]);
    self = argv[0];
    starts_posix();
    starts_cxx();
    starts_unhooked();
    fflush(stdout);
    forks();
    spawns();
    daemonises();
    runs_others();
    uses_shells();
    return 0;
}
