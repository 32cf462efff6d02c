/* Linked with --wrap=main, this runs a whole program in each of THREADS threads. */
#include <pthread.h>
#include <stdlib.h>

enum { MOST_THREADS = 64 };

int __real_main(int argc, char **argv);

static int count;
static char **words;

static void *run_main(void *unused)
{
    if (__real_main(count, words))
        abort();
    return unused;
}

int __wrap_main(int argc, char **argv)
{
    const char *wanted = getenv("THREADS");
    long threads = wanted ? strtol(wanted, NULL, 10) : 1;
    if (threads <= 1 || threads > MOST_THREADS)
        return __real_main(argc, argv);
    count = argc;
    words = argv;
    pthread_t started[MOST_THREADS];
    for (long i = 0; i < threads; i++)
        if (pthread_create(&started[i], NULL, run_main, NULL))
            abort();
    for (long i = 0; i < threads; i++)
        pthread_join(started[i], NULL);
    return 0;
}
