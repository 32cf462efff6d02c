/* Waits in many ways. usage: waits kinds | crowd | naps | rare HOW */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "subject.h"

enum { LONG_US = 200000, RARE_US = 50000 };

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static sem_t asked, held;
static int ends[2];
static FILE *input;
static volatile long delay_us = LONG_US;

UNSEEN void compute_for(long us)
{
    for (long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + us * 1000;
         read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        spin(300000);
}

/* On request, holds the lock for a while, and then signals and writes to the pipe. */
KEEP void *helper(void *rounds)
{
    for (long i = 0; i < (long)rounds; i++) {
        sem_wait(&asked);
        pthread_mutex_lock(&table_lock);
        sem_post(&held);
        usleep((useconds_t)delay_us);
        pthread_mutex_unlock(&table_lock);
        if (write(ends[1], "x", 1) != 1)
            abort();
    }
    return NULL;
}

UNSEEN pthread_t start_helper(long rounds)
{
    pthread_t thread;
    pthread_create(&thread, NULL, helper, (void *)rounds);
    return thread;
}

UNSEEN void ask(void)
{
    sem_post(&asked);
    sem_wait(&held);
}

KEEP void sleeps(void)
{
    usleep(LONG_US);
}

KEEP void computes(void)
{
    compute_for(LONG_US);
}

KEEP void locks(void)
{
    pthread_mutex_lock(&table_lock);
    pthread_mutex_unlock(&table_lock);
}

KEEP void reads(void)
{
    getc(input);
}

KEEP void joins(pthread_t thread)
{
    pthread_join(thread, NULL);
}

KEEP void awaits_condition(void)
{
    long end = read_clock(CLOCK_REALTIME) + 50000000;
    pthread_mutex_lock(&table_lock);
    pthread_cond_timedwait(&changed, &table_lock,
                           &(struct timespec){end / 1000000000, end % 1000000000});
    pthread_mutex_unlock(&table_lock);
}

KEEP void awaits_child(void)
{
    if (system("sleep 0.05") != 0)
        abort();
}

/* No wrapper knows this one. */
KEEP void waits_unwatched(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigtimedwait(&none, NULL, &(struct timespec){0, 50000000});
}

static void kinds(void)
{
    pthread_t thread = start_helper(3);
    MEASURE("sleeps", sleeps());
    MEASURE("computes", computes());
    ask();
    MEASURE("locks", locks());
    getc(input);
    delay_us = RARE_US;
    ask();
    MEASURE("reads", reads());
    ask();
    MEASURE("joins", joins(thread));
    MEASURE("awaits_condition", awaits_condition());
    MEASURE("awaits_child", awaits_child());
    MEASURE("waits_unwatched", waits_unwatched());
}

KEEP void step(void)
{
    spin(300);
}

KEEP void first_half(void)
{
    spin(40000000);
}

KEEP void second_half(void)
{
    for (int i = 0; i < 60000; i++)
        step();
    FENCE();
}

KEEP void *crowded(void *unused)
{
    MEASURE("first_half", first_half());
    MEASURE("second_half", second_half());
    return unused;
}

static void crowd(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    pthread_t threads[8];
    for (int i = 0; i < 8; i++)
        pthread_create(&threads[i], NULL, crowded, NULL);
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
}

KEEP void neighbour(void)
{
    FENCE();
}

KEEP void naps(int i, int watched)
{
    sigset_t none = {0};
    if (i % 1000 == 999 && watched)
        usleep(200);
    else if (i % 1000 == 999)
        sigtimedwait(&none, NULL, &(struct timespec){0, 200000});
    FENCE();
}

KEEP void nap_often(int watched)
{
    for (int i = 0; i < 1000000; i++) {
        naps(i, watched);
        neighbour();
    }
}

/* With GCC this one has no frame. */
KEEP void rarely_computes(long steps)
{
    spin(steps);
}

KEEP void rarely_waits(char how)
{
    if (how == 's')
        usleep(RARE_US);
    else if (how == 'l')
        pthread_mutex_lock(&table_lock), pthread_mutex_unlock(&table_lock);
    else if (how == 'g')
        getc(input);
    else if (how == 'f')
        compute_for(RARE_US);
    FENCE();
}

KEEP void rare(char how)
{
    delay_us = RARE_US;
    pthread_t thread = start_helper(how == 'l' || how == 'g' ? 5 : 0);
    for (int i = 1; i <= 10000000; i++) {
        if (i % 2000000) {
            how == 'c' ? rarely_computes(1) : rarely_waits(0);
        } else {
            if (how == 'l' || how == 'g')
                ask();
            MEASURE("rare", how == 'c' ? rarely_computes(50000000) : rarely_waits(how));
        }
        neighbour();
    }
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    if (argc < 2 || pipe(ends) != 0 || !(input = fdopen(ends[0], "r")))
        return 2;
    sem_init(&asked, 0, 0);
    sem_init(&held, 0, 0);
    if (strcmp(argv[1], "kinds") == 0)
        kinds();
    else if (strcmp(argv[1], "crowd") == 0)
        crowd();
    else if (strcmp(argv[1], "naps") == 0)
        MEASURE("naps", nap_often(argc > 2));
    else if (argc > 2)
        rare(*argv[2]);
    return 0;
}
