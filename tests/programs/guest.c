/* Looks at, and uses, the things that a profiler is tempted to take. */
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "subject.h"

KEEP void tick(void)
{
    spin(1000);
}

KEEP void works(void)
{
    for (int i = 0; i < 60000; i++)
        tick();
    FENCE();
}

KEEP void looks(void)
{
    struct itimerval timer;
    struct sigaction action;
    getitimer(ITIMER_PROF, &timer);
    sigaction(SIGPROF, NULL, &action);
    int file = open("/dev/null", O_RDONLY);
    printf("timer %ld handler %d descriptor %d\n", (long)timer.it_interval.tv_usec,
           action.sa_handler != SIG_DFL, file);
}

KEEP void takes_everything(void)
{
    sigset_t all;
    sigfillset(&all);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    works();
    sigprocmask(SIG_BLOCK, &all, NULL);
    works();
    printf("pending %d\n", sigtimedwait(&all, NULL, &(struct timespec){0}));
    for (int file = 3; file < 1024; file++)
        close(file);
    printf("moved %d\n", chdir("/"));
}

int main(void)
{
    looks();
    takes_everything();
    return 0;
}
