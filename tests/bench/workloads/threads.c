/* usage: threads busy COUNT | threads brief COUNT
 * Either COUNT threads make calls at once, or COUNT threads make one call each, in turn. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

enum { MOST_BUSY = 64, ROUNDS = 50000000 };

KEEP uint64_t mix(uint64_t x)
{
    return x * 6364136223846793005U + 1442695040888963407U;
}

KEEP uint64_t pair(uint64_t x)
{
    return mix(x) ^ (mix(x + 1) >> 7);
}

static void *work(void *rounds)
{
    uint64_t sum = 0;
    for (uintptr_t i = 0; i < (uintptr_t)rounds; i++)
        sum += pair(i);
    return (void *)sum;
}

int main(int argc, char **argv)
{
    long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    pthread_t threads[MOST_BUSY];
    if (count && strcmp(argv[1], "brief") == 0) {
        while (count--)
            if (pthread_create(threads, NULL, work, (void *)1) || pthread_join(*threads, NULL))
                return 1;
    } else if (count <= MOST_BUSY) {
        for (long i = 0; i < count; i++)
            pthread_create(&threads[i], NULL, work, (void *)ROUNDS);
        for (long i = 0; i < count; i++)
            pthread_join(threads[i], NULL);
    }
    return 0;
}
