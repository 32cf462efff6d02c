/* Prints the nanoseconds that a begin and an end take together. */
#include <dwell.h>
#include <stdio.h>
#include <time.h>

enum { PAIRS = 2000000 };

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

int main(void)
{
    double start_ns = now_ns();
    for (int i = 0; i < PAIRS; i++) {
        dwell_region_begin("compute_force");
        dwell_region_end("compute_force");
    }
    printf("%.2f\n", (now_ns() - start_ns) / PAIRS);
    return 0;
}
