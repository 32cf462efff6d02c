/* Marked regions. usage: regions nested|helpers|jumps|mismatched|threads|turns|forks|deep|names|
 * pauses|killed|tail|teams */
#include <dwell.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

enum { ROUNDS = 1000, THREADS = 3, MILLION = 1000000 };

KEEP static void leaf(void)
{
    FENCE();
}

KEEP static void works(long steps)
{
    spin(steps);
    CALL(leaf);
}

KEEP static void nested(void)
{
    dwell_region_begin("outer");
    for (int i = 0; i < ROUNDS; i++) {
        dwell_region_begin("inner");
        CALL(leaf);
        dwell_region_work("inner", 0.5, 24);
        dwell_region_end("inner");
        CALL(works, 10);
    }
    MEASURE("own", dwell_region_begin("own"); spin(60L * MILLION); dwell_region_end("own"));
    MEASURE("sleeps", dwell_region_begin("sleeps"); usleep(30000); dwell_region_end("sleeps"));
    CALL(leaf);
    dwell_region_end("outer");
}

KEEP static void starts(const char *name)
{
    dwell_region_begin(name);
    FENCE();
}

KEEP static void stops(const char *name)
{
    dwell_region_end(name);
    CALL(leaf);
}

KEEP static void starts_last(const char *name)
{
    dwell_region_begin(name);
}

KEEP static void stops_last(const char *name)
{
    dwell_region_end(name);
}

KEEP static void helpers(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        CALL(starts, "first");
        CALL(works, 10);
        CALL(stops, "first");
        CALL(leaf);
        CALL(starts_last, "second");
        CALL(works, 10);
        CALL(stops_last, "second");
        CALL(leaf);
    }
}

KEEP static void starts_and_jumps(void)
{
    dwell_region_begin("works");
    ARC(__func__, "works");
    works(30L * MILLION);
}

static jmp_buf target;

KEEP static void leaps(void)
{
    dwell_region_begin("left");
    CALL(leaf);
    longjmp(target, 1);
}

KEEP static void jumps(void)
{
    for (volatile int i = 0; i < ROUNDS; i++) {
        if (!setjmp(target))
            CALL(leaps);
        dwell_region_end("left");
        CALL(works, 10);
    }
}

KEEP static void mismatched(void)
{
    dwell_region_end("stray");
    dwell_region_begin("a");
    for (int i = 0; i < 100 * ROUNDS; i++) {
        CALL(starts, "b");
        CALL(stops, "a");
        CALL(starts, "a");
        CALL(stops, "b");
    }
    dwell_region_end("a");
    CALL(works, 10);
    dwell_region_begin("endless");
    CALL(works, 10);
}

static void *sleeps_in_region(void *barrier)
{
    ARC("-", __func__);
    if (barrier)
        pthread_barrier_wait(barrier);
    dwell_region_begin("shared");
    usleep(40000);
    dwell_region_work("shared", 1e6, 4e6);
    dwell_region_end("shared");
    return NULL;
}

/* At once, or else in turn. */
KEEP static void threads(int is_at_once)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    pthread_t all[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&all[i], NULL, sleeps_in_region, is_at_once ? &barrier : NULL);
        if (!is_at_once)
            pthread_join(all[i], NULL);
    }
    for (int i = 0; is_at_once && i < THREADS; i++)
        pthread_join(all[i], NULL);
}

KEEP static void forks(void)
{
    char long_name[400];
    snprintf(long_name, sizeof long_name, "%0300d", 0);
    dwell_region_begin("both");
    dwell_region_begin(long_name);
    pid_t child = fork();
    if (!child)
        forget_arcs();
    dwell_region_end(long_name);
    CALL(works, 10);
    dwell_region_end("both");
    CALL(leaf);
    if (child) {
        waitpid(child, NULL, 0);
        return;
    }
    print_arcs();
    _exit(0);
}

KEEP static void pong(int depth);

KEEP static void ping(int depth)
{
    dwell_region_begin("same");
    if (depth)
        CALL(pong, depth - 1);
    CALL(leaf);
    dwell_region_end("same");
    FENCE();
}

KEEP static void pong(int depth)
{
    dwell_region_begin("same");
    CALL(ping, depth);
    CALL(works, 10);
    dwell_region_end("same");
    FENCE();
}

KEEP static void names(int count)
{
    char name[1000];
    for (int i = 0; i < count; i++) {
        snprintf(name, sizeof name, "step %d", i);
        dwell_region_begin(name);
        dwell_region_end(name);
    }
    for (int last = 'a'; count < 10 && last <= 'b'; last++) {
        snprintf(name, sizeof name, "%0998d%c", 0, last);
        dwell_region_begin(name);
        dwell_region_end(name);
    }
    const char *odd[] = {NULL, "", "=</text>&\"\n\xff;"};
    for (int i = 0; count < 10 && i < 3; i++) {
        dwell_region_begin(odd[i]);
        dwell_region_work(odd[i], i, 8);
        dwell_region_end(odd[i]);
    }
}

KEEP static void pauses(void)
{
    dwell_region_begin("around");
    dwell_pause();
    dwell_region_begin("inside");
    dwell_region_work("around", 1, 1);
    usleep(100000);
    leaf();
    dwell_region_end("inside");
    dwell_resume();
    CALL(leaf);
    dwell_region_end("around");
    dwell_region_begin("unended");
    dwell_pause();
    usleep(100000);
}

int main(int argc, char **argv)
{
    if (is_word(argc, argv, "nested"))
        CALL(nested);
    if (is_word(argc, argv, "helpers"))
        CALL(helpers);
    if (is_word(argc, argv, "jumps"))
        CALL(jumps);
    if (is_word(argc, argv, "mismatched"))
        CALL(mismatched);
    if (is_word(argc, argv, "threads") || is_word(argc, argv, "turns"))
        MEASURE("all", CALL(threads, is_word(argc, argv, "threads")));
    if (is_word(argc, argv, "tail")) {
        CALL(starts_and_jumps);
        dwell_region_end("works");
    }
    for (int i = 0; is_word(argc, argv, "teams") && i < 3; i++) {
#pragma omp parallel num_threads(2)
        i == 0   ? dwell_region_begin("across")
        : i == 1 ? works(30L * MILLION)
                 : dwell_region_end("across");
    }
    if (is_word(argc, argv, "forks"))
        CALL(forks);
    if (is_word(argc, argv, "deep"))
        MEASURE("all", CALL(ping, 500));
    if (is_word(argc, argv, "names"))
        CALL(names, (int)strtol(argv[2], NULL, 10));
    if (is_word(argc, argv, "pauses"))
        CALL(pauses);
    if (is_word(argc, argv, "killed")) {
        dwell_region_begin("last");
        usleep(50000);
        raise(SIGKILL);
    }
    print_arcs();
    return 0;
}
