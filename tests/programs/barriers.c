/* Three workers, of which another is slow in each round.
 * usage: barriers threads|phases|processes|own|many [ROUNDS] */
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dwell.h"
#include "uneven.h"

enum { WORKERS = 3 };

static struct {
    pthread_barrier_t barrier;
    long arrivals;
} * shared;
static long rounds = 12;
static int is_own, is_idle;

KEEP void force(int is_slow)
{
#pragma omp parallel num_threads(2)
    if (!is_idle)
        burn((is_slow ? 10 : 4) * MS);
}

KEEP void spin_until(long arrivals)
{
    __atomic_fetch_add(&shared->arrivals, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&shared->arrivals, __ATOMIC_SEQ_CST) < arrivals)
        sched_yield();
}

KEEP void meet(long round, long worker)
{
    if (is_own) {
        dwell_superstep_wait();
        spin_until((round + 1) * WORKERS);
        dwell_superstep("all", WORKERS, 100 * (unsigned long)worker, 50);
    } else {
        pthread_barrier_wait(&shared->barrier);
    }
    FENCE();
}

KEEP void *work(void *worker)
{
    for (long i = 0; i < rounds; i++) {
        force(i % WORKERS == (long)worker);
        meet(i, (long)worker);
    }
    return NULL;
}

UNSEEN void run_threads(void)
{
    pthread_t threads[WORKERS];
    for (long i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    int forks = is_word(argc, argv, "processes"), phases = is_word(argc, argv, "phases") ? 4 : 1;
    is_own = is_word(argc, argv, "own");
    is_idle = is_word(argc, argv, "many");
    rounds = argc > 2 ? strtol(argv[2], NULL, 10) : rounds / phases;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_barrierattr_t kind;
    pthread_barrierattr_init(&kind);
    pthread_barrierattr_setpshared(&kind, forks ? PTHREAD_PROCESS_SHARED : PTHREAD_PROCESS_PRIVATE);
    pthread_barrier_init(&shared->barrier, &kind, WORKERS);
    for (long i = 0; forks && i < WORKERS; i++)
        if (fork() == 0)
            exit(work((void *)i) != NULL);
    while (wait(NULL) > 0)
        continue;
    for (int i = 0; !forks && i < phases; i++)
        run_threads();
    return 0;
}
