/* Spends time in its own code, in a library, in the kernel and asleep. */
#include <fcntl.h>
#include <unistd.h>

#include "subject.h"

static char from[1 << 22], to[1 << 22];
static volatile size_t size = sizeof to;

KEEP void computes(void)
{
    spin(100000000);
}

KEEP void copies(void)
{
    for (long end = read_clock(CLOCK_MONOTONIC) + 150000000; read_clock(CLOCK_MONOTONIC) < end;) {
        memcpy(to, from, size);
        __asm__ volatile("" ::"r"(to), "r"(from) : "memory");
    }
}

KEEP void reads(void)
{
    int file = open("/dev/urandom", O_RDONLY);
    for (int i = 0; i < 8 && read(file, to, size) > 0; i++)
        continue;
    close(file);
}

/* Optimised, these two end in a jump to the library. */
KEEP void sleeps(void)
{
    usleep(100000);
}

KEEP void flushes(void)
{
    fflush(NULL);
}

KEEP void sleeps_after_a_call(void)
{
    flushes();
    usleep(100000);
    FENCE();
}

KEEP void mostly_quick(int i)
{
    if (i % 500000 == 499999)
        usleep(30000);
    FENCE();
}

KEEP void quick(void)
{
    FENCE();
}

KEEP void repeats(void)
{
    for (int i = 0; i < 2000000; i++) {
        mostly_quick(i);
        quick();
    }
}

int main(void)
{
    MEASURE("computes", computes());
    MEASURE("copies", copies());
    MEASURE("reads", reads());
    MEASURE("sleeps", sleeps());
    MEASURE("sleeps_after_a_call", sleeps_after_a_call());
    MEASURE("mostly_quick", repeats());
    return 0;
}
