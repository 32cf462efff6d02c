/* Is called back by qsort and by a signal, and calls alloca between two calls. */
#include <alloca.h>
#include <signal.h>
#include <unistd.h>

#include "subject.h"

KEEP void weighs(void)
{
    FENCE();
}

KEEP int compare(const void *first, const void *second)
{
    ARC("sorts", "compare");
    CALL(weighs);
    return *(const int *)first - *(const int *)second;
}

KEEP void deeper(void)
{
    FENCE();
}

KEEP void before(void)
{
    CALL(deeper);
}

KEEP void after(void)
{
    FENCE();
}

KEEP void sorts(int count)
{
    int numbers[100];
    for (int i = 0; i < count; i++)
        numbers[i] = i * 7919 % 101;
    CALL(before);
    qsort(numbers, (size_t)count, sizeof *numbers, compare);
    CALL(after);
}

KEEP void stretches(size_t size)
{
    for (int i = 0; i < 3; i++) {
        CALL(before);
        __asm__ volatile("" ::"r"(alloca(size)) : "memory");
        CALL(after);
    }
}

static volatile sig_atomic_t has_rung;

KEEP void on_signal(__attribute__((unused)) int number)
{
    ARC("signals", "on_signal");
    has_rung = 1;
}

/* Its large frame starts out full of copies of its return address. */
KEEP void signals(void)
{
    enum { ROOM = 2500 };
    __attribute__((unused)) void *volatile room[ROOM];
    for (int i = 0; i < ROOM; i++)
        room[i] = NULL;
    has_rung = 0;
    ualarm(200, 0);
    while (!has_rung)
        continue;
    for (int i = 0; i < ROOM; i++)
        room[i] = __builtin_return_address(0);
}

int main(void)
{
    signal(SIGALRM, on_signal);
    for (int i = 0; i < 100; i++) {
        CALL(sorts, i);
        CALL(signals);
        CALL(stretches, (size_t)i * 24 + 1);
    }
    print_arcs();
    return 0;
}
