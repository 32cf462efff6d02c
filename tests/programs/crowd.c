/* Starts many threads on minimal stacks. usage: crowd THREADS AT-ONCE */
#include <limits.h>
#include <pthread.h>

#include "subject.h"

static pthread_barrier_t all_there;

KEEP void tick(void)
{
    FENCE();
}

KEEP void *visits(void *unused)
{
    for (int i = 0; i < 50; i++)
        tick();
    pthread_barrier_wait(&all_there);
    return unused;
}

int main(int argc, char **argv)
{
    static pthread_t threads[2000];
    long count = argc > 2 ? strtol(argv[1], NULL, 10) : 0,
         at_once = count ? strtol(argv[2], NULL, 10) : 1;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    pthread_barrier_init(&all_there, NULL, (unsigned)at_once);
    for (; count > 0; count -= at_once) {
        for (int i = 0; i < at_once; i++)
            if (pthread_create(&threads[i], &attributes, visits, NULL) != 0)
                return 1;
        for (int i = 0; i < at_once; i++)
            pthread_join(threads[i], NULL);
    }
    char status[4096] = "";
    FILE *file = fopen("/proc/self/status", "r");
    if (file && fread(status, 1, sizeof status - 1, file) && strstr(status, "VmHWM:"))
        printf("varies peak-kilobytes %ld\n", strtol(strstr(status, "VmHWM:") + 6, NULL, 10));
    return 0;
}
