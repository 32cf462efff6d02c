/* A run whose functions take known CPU times, whatever the machine's speed, and threads that share
 * one of them. usage: planted PERCENT [THREADS]; `grows` takes that much longer. */
#include <pthread.h>

#include "subject.h"

enum { MS = 1000000, MOST_THREADS = 8 };

UNSEEN void burn(long long ns)
{
    for (long long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + ns;
         read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        spin(200000);
}

KEEP static void stays(void)
{
    burn(120LL * MS);
}

KEEP static void grows(long percent)
{
    burn(MS * (100LL + percent));
}

#ifdef INLINES
static inline __attribute__((always_inline)) void movable(void)
#else
KEEP static void movable(void)
#endif
{
    burn(40LL * MS);
}

KEEP static void first(long percent)
{
    grows(percent);
    movable();
    FENCE();
}

KEEP static void *divides(void *threads)
{
    burn(240LL * MS / (long)threads);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        stays();
        first(strtol(argv[1], NULL, 10));
        return 0;
    }
    pthread_t threads[MOST_THREADS];
    long count = strtol(argv[2], NULL, 10);
    stays();
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, divides, (void *)count);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
