/* Returns from main while other threads run and wait. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "subject.h"

static sem_t has_started;

KEEP void tick(void)
{
    FENCE();
}

KEEP void *runs(void *unused)
{
    sem_post(&has_started);
    for (;;)
        tick();
    return unused;
}

KEEP void *waits(void *unused)
{
    sem_post(&has_started);
    for (;;)
        pause();
    return unused;
}

int main(void)
{
    sem_init(&has_started, 0, 0);
    for (int i = 0; i < 4; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, i % 2 ? runs : waits, NULL);
        sem_wait(&has_started);
    }
    return 7;
}
