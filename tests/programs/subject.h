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

/* Keeps a function from being empty, and a call before it from being a tail call. */
#define FENCE() __asm__ volatile("" ::: "memory")

/* Makes a call, and counts the arc for print_arcs. */
#define CALL(callee, ...)             \
    do {                              \
        count_arc(__func__, #callee); \
        callee(__VA_ARGS__);          \
        FENCE();                      \
    } while (0)

static struct {
    const char *caller, *callee;
    long calls;
} counted_arcs[64];

/* Equal string literals may have several addresses; the reader adds up such rows. */
UNSEEN void count_arc(const char *caller, const char *callee)
{
    int i = 0;
    while (counted_arcs[i].caller &&
           (counted_arcs[i].caller != caller || counted_arcs[i].callee != callee))
        i++;
    counted_arcs[i].caller = caller;
    counted_arcs[i].callee = callee;
    counted_arcs[i].calls++;
}

UNSEEN void print_arcs(void)
{
    for (int i = 0; counted_arcs[i].caller; i++)
        printf("arc %s %s %ld\n", counted_arcs[i].caller, counted_arcs[i].callee,
               counted_arcs[i].calls);
}

UNSEEN long read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Runs a statement, and prints the CPU time and the waiting that it took. */
#define MEASURE(label, statement)                                                             \
    do {                                                                                      \
        long wall_ = read_clock(CLOCK_MONOTONIC), cpu_ = read_clock(CLOCK_THREAD_CPUTIME_ID); \
        statement;                                                                            \
        cpu_ = read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_;                                    \
        wall_ = read_clock(CLOCK_MONOTONIC) - wall_;                                          \
        printf("time %s %ld %ld\n", label, cpu_, wall_ - cpu_);                               \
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
