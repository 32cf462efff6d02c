/* Looks at, and uses, the things that a profiler is tempted to take. usage: guest [huge] */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

static volatile sig_atomic_t own_samples;

KEEP void tick(void)
{
    spin(1000);
}

UNSEEN void work(long long ns)
{
    for (long long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + ns;
         read_clock(CLOCK_THREAD_CPUTIME_ID) < end; spin(30000))
        for (int i = 0; i < 50; i++)
            tick();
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

KEEP void never_retries(void)
{
    int interrupted = 0;
    for (int i = 0; i < 100; i++) {
        work(200000);
        interrupted += nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL) != 0;
        interrupted += poll(NULL, 0, i % 20 == 0) != 0;
    }
    printf("interrupted %d\n", interrupted);
}

HIDDEN static void on_own_sample(int number)
{
    own_samples = own_samples + (number == SIGPROF);
}

KEEP void samples_itself(void)
{
    signal(SIGPROF, on_own_sample);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    while (own_samples < 5)
        work(1000000);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
}

KEEP void takes_every_signal(void)
{
    sigset_t all;
    sigfillset(&all);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_BLOCK, &all, NULL);
    work(20000000);
    /* On a busy machine, a thread that keeps reading its clock is switched between ticks. */
    spin(15000000);
    printf("pending %d\n", sigtimedwait(&all, NULL, &(struct timespec){0}));
}

/* A signal that comes while the kernel copies the page tables has it start again. */
KEEP void forks_when_huge(void)
{
    size_t size = (size_t)2 << 30;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += 4096)
        memory[offset] = 1;
    for (int i = 0, status; i < 3; i++) {
        if (fork() == 0)
            _exit(i);
        wait(&status);
        printf("child %d\n", WEXITSTATUS(status));
    }
}

int main(int argc, char **argv)
{
    looks();
    MEASURE("never_retries", never_retries());
    MEASURE("samples_itself", samples_itself());
    MEASURE("takes_every_signal", takes_every_signal());
    if (is_word(argc, argv, "huge"))
        MEASURE("forks_when_huge", forks_when_huge());
    return 0;
}
