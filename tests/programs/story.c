/* Calls of known lengths, in a known order. usage: story short | long | pause | forever */
#include <dwell.h>
#include <pthread.h>
#include <unistd.h>

#include "subject.h"

KEEP void tiny(void)
{
    FENCE();
}

KEEP void lasts(long us)
{
    for (long end = read_clock(CLOCK_MONOTONIC) + us * 1000; read_clock(CLOCK_MONOTONIC) < end;)
        tiny();
}

KEEP void quiet(long us)
{
    for (long end = read_clock(CLOCK_MONOTONIC) + us * 1000; read_clock(CLOCK_MONOTONIC) < end;)
        continue;
}

KEEP void descends(int depth)
{
    depth ? descends(depth - 1) : (void)usleep(2000);
    FENCE();
}

KEEP void chapter(void)
{
    quiet(1000);
    descends(3);
    quiet(3000);
    FENCE();
}

KEEP void often(void)
{
    for (int i = 0; i < 100000; i++)
        tiny();
    FENCE();
}

static pthread_barrier_t together;

KEEP void counted_phase(void)
{
    often();
    spin(20000000);
}

KEEP void *phases(void *is_leader)
{
    for (int phase = 0; phase < 3; phase++) {
        pthread_barrier_wait(&together);
        if (is_leader)
            phase == 1 ? dwell_pause() : dwell_resume();
        pthread_barrier_wait(&together);
        if (phase == 1)
            lasts(150000);
        MEASURE(phase == 1 ? "paused" : "counted", counted_phase());
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "short";
    if (strcmp(what, "short") == 0) {
        often();
        chapter();
        chapter();
    } else if (strcmp(what, "long") == 0) {
        for (int i = 0; i < 20000; i++)
            quiet(i % 50 == 49 ? 400 : 10 + i % 7);
    } else if (strcmp(what, "pause") == 0) {
        pthread_t thread;
        pthread_barrier_init(&together, NULL, 2);
        pthread_create(&thread, NULL, phases, NULL);
        phases(&together);
        pthread_join(thread, NULL);
    } else {
        puts("running");
        fflush(stdout);
        for (int i = 0; i < 60000; i++)
            lasts(1000);
    }
    return 0;
}
