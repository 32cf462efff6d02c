/* Computes on each processor in turn, and sleeps. usage: clocks MILLISECONDS */
#define _GNU_SOURCE
#include <sched.h>
#include <unistd.h>

#include "subject.h"

KEEP void computes(void)
{
    spin(300000);
}

KEEP void hops(void)
{
    cpu_set_t allowed, one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int hop = 0, cpu = 0; hop < 60; cpu = (cpu + 1) % CPU_SETSIZE) {
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        if (CPU_ISSET(cpu, &allowed) && sched_setaffinity(0, sizeof one, &one) == 0 && ++hop)
            computes();
    }
    FENCE();
}

KEEP void sleeps(long ms)
{
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
    FENCE();
}

int main(int argc, char **argv)
{
    MEASURE("hops", hops());
    MEASURE("sleeps", sleeps(argc > 1 ? strtol(argv[1], NULL, 10) : 0));
    return 0;
}
