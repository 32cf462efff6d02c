/* Runs threads until it is killed, and counts their calls in the file `counts`, which must exist.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "subject.h"

enum { MAIN, WORKER, NORTH, SOUTH, BRIEF, LEAF, FUNCTIONS };

static long *counts;

#define COUNT(function) __atomic_fetch_add(&counts[function], 1, __ATOMIC_RELAXED)

void south(unsigned long path);

KEEP void leaf(void)
{
    COUNT(LEAF);
}

#define STEP(name, NAME)               \
    KEEP void name(unsigned long path) \
    {                                  \
        COUNT(NAME);                   \
        if (path > 1 && path % 2)      \
            north(path / 2);           \
        else if (path > 1)             \
            south(path / 2);           \
        leaf();                        \
        FENCE();                       \
    }

STEP(north, NORTH)
STEP(south, SOUTH)

KEEP void *brief(void *unused)
{
    COUNT(BRIEF);
    north(12345);
    usleep(100);
    return unused;
}

KEEP void *worker(void *unused)
{
    COUNT(WORKER);
    for (unsigned long path = 1;; path = path * 6364136223846793005U + 1)
        north(path);
    return unused;
}

int main(void)
{
    counts = mmap(NULL, FUNCTIONS * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED,
                  open("counts", O_RDWR), 0);
    COUNT(MAIN);
    pthread_t thread;
    for (int i = 0; i < 2; i++)
        pthread_create(&thread, NULL, worker, NULL);
    while (pthread_create(&thread, NULL, brief, NULL) == 0)
        pthread_join(thread, NULL);
    return 1;
}
