/* What the test programs share. Nothing here has hooks. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif
#define UNSEEN static inline __attribute__((always_inline, no_instrument_function))

/* A function that is really called, but has no hooks. */
#define HIDDEN KEEP __attribute__((no_instrument_function))

/* Keeps a function from being empty, and a call before it from being a tail call. */
#define FENCE() __asm__ volatile("" ::: "memory")

/* Counts an arc for print_arcs, in any thread or handler. The caller "-" is no function. */
#define ARC(caller, callee)                                                                    \
    do {                                                                                       \
        static struct counted_arc arc_ = {caller, callee, 0};                                  \
        if (!__atomic_fetch_add(&arc_.calls, 1, __ATOMIC_RELAXED))                             \
            counted_arcs[__atomic_fetch_add(&counted_arc_count, 1, __ATOMIC_RELAXED)] = &arc_; \
    } while (0)

/* Makes a call, and counts it. */
#define CALL(callee, ...)       \
    do {                        \
        ARC(__func__, #callee); \
        callee(__VA_ARGS__);    \
        FENCE();                \
    } while (0)

struct counted_arc {
    const char *caller, *callee;
    long calls;
};

__attribute__((weak)) struct counted_arc *counted_arcs[256];
__attribute__((weak)) int counted_arc_count;

/* An arc may have several rows, which the reader adds up. */
UNSEEN void print_arcs(void)
{
    for (int i = 0; i < counted_arc_count; i++)
        printf("arc %s %s %ld\n", counted_arcs[i]->caller, counted_arcs[i]->callee,
               counted_arcs[i]->calls);
    fflush(stdout);
}

/* For the child of a fork, whose parent prints the arcs so far. */
UNSEEN void forget_arcs(void)
{
    while (counted_arc_count)
        counted_arcs[--counted_arc_count]->calls = 0;
}

UNSEEN int is_word(int argc, char **argv, const char *word)
{
    return argc > 1 && strcmp(argv[1], word) == 0;
}

/* The arguments that run this program again with one argument; under $EMULATOR, if that is set. */
UNSEEN char **again(char **argv, const char *argument)
{
    static char *words[4];
    words[0] = getenv("EMULATOR");
    words[1] = argv[0];
    words[2] = (char *)argument;
    return words + !words[0];
}

UNSEEN long long read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Runs a statement, and prints the CPU time and the waiting that it took. */
#define MEASURE(label, statement)                                                                  \
    do {                                                                                           \
        long long wall_ = read_clock(CLOCK_MONOTONIC), cpu_ = read_clock(CLOCK_THREAD_CPUTIME_ID); \
        statement;                                                                                 \
        cpu_ = read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_;                                         \
        wall_ = read_clock(CLOCK_MONOTONIC) - wall_;                                               \
        printf("time %s %lld %lld\n", label, cpu_, wall_ - cpu_);                                  \
    } while (0)

/* About a nanosecond for each step, in the calling function's own code. */
UNSEEN void spin(long steps)
{
    for (unsigned long x = 3; steps > 0; steps--) {
        x *= x;
        __asm__ volatile("" : "+r"(x));
    }
}

#endif
