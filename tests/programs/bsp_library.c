/* As much of BSPlib as bsp.c needs, on threads. It moves no data. */
#include <pthread.h>

enum { PROCESSES = 3 };

static pthread_barrier_t barrier;
static __thread int pid;
static void (*program)(void);

int bsp_pid(void)
{
    return pid;
}

int bsp_nprocs(void)
{
    return PROCESSES;
}

void bsp_sync(void)
{
    pthread_barrier_wait(&barrier);
}

void bsp_put(int peer, const void *from, void *to, int offset, int bytes)
{
}

void bsp_get(int peer, const void *from, int offset, void *to, int bytes)
{
}

void bsp_send(int peer, const void *tag, const void *payload, int bytes)
{
}

static void *start(void *number)
{
    pid = (int)(long)number;
    program();
    return NULL;
}

void run_all(void (*function)(void))
{
    pthread_t threads[PROCESSES];
    program = function;
    pthread_barrier_init(&barrier, NULL, PROCESSES);
    for (long i = 0; i < PROCESSES; i++)
        pthread_create(&threads[i], NULL, start, (void *)i);
    for (int i = 0; i < PROCESSES; i++)
        pthread_join(threads[i], NULL);
}
