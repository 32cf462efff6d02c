/* Ends threads by pthread_exit and by cancellation, from under cleanup handlers. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "subject.h"

static sem_t is_deep;

KEEP void cleans_inner(void *unused)
{
    (void)unused;
    ARC("inner", "cleans_inner");
}

KEEP void cleans_outer(void *unused)
{
    (void)unused;
    ARC("worker", "cleans_outer");
}

KEEP void ends(void *waits)
{
    sem_post(&is_deep);
    if (waits)
        pause();
    pthread_exit(NULL);
}

KEEP void inner(void *waits)
{
    pthread_cleanup_push(cleans_inner, NULL);
    CALL(ends, waits);
    pthread_cleanup_pop(0);
}

KEEP void *worker(void *waits)
{
    ARC("-", "worker");
    pthread_cleanup_push(cleans_outer, NULL);
    CALL(inner, waits);
    pthread_cleanup_pop(0);
    return NULL;
}

int main(void)
{
    sem_init(&is_deep, 0, 0);
    for (int i = 0; i < 10; i++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, worker, i % 2 ? &is_deep : NULL);
        sem_wait(&is_deep);
        if (i % 2)
            pthread_cancel(thread);
        pthread_join(thread, &result);
        printf("cancelled %d\n", result == PTHREAD_CANCELED);
    }
    print_arcs();
    return 0;
}
