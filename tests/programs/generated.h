/* What the programs of tests/generator.py share. Each function is told who calls it, and counts
 * that arc. Threads and a timer interrupt them, but what each thread does follows from its seed. */
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "subject.h"

#define USE(memory) __asm__ volatile("" ::"r"(memory) : "memory")
#define INLINE __attribute__((always_inline, no_instrument_function))

enum { MAIN = FUNCTIONS, ROOT, THREADS = 2, ROUNDS = 60, FUEL = 150 };

/* How a function may leave. */
struct Way {
    sigjmp_buf *landing;
    bool may_throw;
};

typedef void Function(int caller, const Way *way);
extern Function *const functions[];

static const Way closed = {};
static long arcs[ROOT + 1][FUNCTIONS], alarms;
static __thread unsigned long long state;
static __thread int fuel;

static __thread struct {
    Function *function;
    int caller;
    Way way;
} interruption;

UNSEEN void count(int caller, int callee)
{
    __atomic_fetch_add(&arcs[caller][callee], 1, __ATOMIC_RELAXED);
}

UNSEEN int roll(int sides)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % (unsigned)sides);
}

UNSEEN bool chance(int one_in)
{
    return roll(one_in) == 0;
}

UNSEEN bool has_fuel()
{
    return fuel-- > 0;
}

struct Guard {
    Function *function;
    int caller;

    INLINE ~Guard()
    {
        if (has_fuel())
            function(caller, &closed);
        FENCE();
    }
};

HIDDEN static void call_back(Function *function, int caller, const Way *way)
{
    char room[100] = {};
    USE(room);
    function(caller, way);
    FENCE();
}

HIDDEN static void on_interrupt(int /*unused*/)
{
    Way way = interruption.way;
    interruption.function(interruption.caller, &way);
    FENCE();
}

/* A handler may jump out, but not throw. */
UNSEEN void interrupt(Function *function, int caller, const Way *way)
{
    interruption = {function, caller, {way->landing, false}};
    raise(SIGUSR1);
}

extern "C" KEEP void in_alarm()
{
    __atomic_fetch_add(&alarms, 1, __ATOMIC_RELAXED);
}

extern "C" KEEP void on_alarm(int /*unused*/)
{
    in_alarm();
    FENCE();
}

struct Job {
    Function *function; /* null for many rounds of any */
    int seed;
};

UNSEEN void run_rounds(int caller, const Job *job)
{
    state = (unsigned)job->seed;
    for (int round = 0; round < (job->function ? 1 : ROUNDS); round++) {
        fuel = job->function ? FUEL / 10 : FUEL;
        (job->function ? job->function : functions[roll(FUNCTIONS)])(caller, &closed);
    }
}

HIDDEN static void *work(void *job)
{
    run_rounds(ROOT, (const Job *)job);
    return NULL;
}

UNSEEN void run_thread(Function *function)
{
    pthread_t thread;
    Job job = {function, roll(1 << 30)};
    if (pthread_create(&thread, NULL, work, &job) || pthread_join(thread, NULL))
        abort();
}

UNSEEN void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(number, &action, NULL);
}

int main(int argc, char **argv)
{
    int seed = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    handle(SIGUSR1, on_interrupt, SA_NODEFER);
    handle(SIGALRM, on_alarm, SA_RESTART | (seed % 2 ? SA_ONSTACK : 0));
    struct itimerval timer = {{0, 300}, {0, 300}};
    setitimer(ITIMER_REAL, &timer, NULL);

    pthread_t threads[THREADS];
    Job jobs[THREADS + 1];
    for (int i = 0; i <= THREADS; i++)
        jobs[i] = {NULL, seed * 10 + i};
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, &jobs[i]);
    run_rounds(MAIN, &jobs[THREADS]);
    for (pthread_t thread : threads)
        pthread_join(thread, NULL);
    handle(SIGALRM, SIG_IGN, 0);

    printf("varies alarms %ld\n", alarms);
    for (int caller = 0; caller <= ROOT; caller++) {
        char name[16];
        snprintf(name, sizeof name, "f%d", caller);
        for (int callee = 0; callee < FUNCTIONS; callee++)
            if (arcs[caller][callee])
                printf("arc %s f%d %ld\n",
                       caller == ROOT   ? "-"
                       : caller == MAIN ? "main"
                                        : name,
                       callee, arcs[caller][callee]);
    }
    return 0;
}
