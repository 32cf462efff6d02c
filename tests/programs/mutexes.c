/* Takes each kind of mutex down its error paths, and cancels a thread that waits. */
#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>

#include "subject.h"

static pthread_mutex_t mutex;

KEEP void *locks(void *unused)
{
    printf("other %d\n", pthread_mutex_lock(&mutex));
    return unused;
}

static void lock_in_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, locks, NULL);
    pthread_join(thread, NULL);
}

static void lock_twice(int type, int robustness)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setrobust(&attributes, robustness);
    pthread_mutex_init(&mutex, &attributes);
    if (robustness == PTHREAD_MUTEX_ROBUST) {
        lock_in_thread();
        printf("dead %d\n", pthread_mutex_lock(&mutex));
        pthread_mutex_unlock(&mutex);
    }
    for (int i = 0; i < 2; i++)
        printf("lock %d\n", pthread_mutex_lock(&mutex));
    if (robustness == PTHREAD_MUTEX_ROBUST)
        lock_in_thread();
}

KEEP void cleans_up(void *unused)
{
    printf("cleaned %d\n", unused == NULL);
}

KEEP void blocks(int file)
{
    char byte;
    if (read(file, &byte, 1) != 1)
        abort();
}

KEEP void *guards(void *file)
{
    pthread_cleanup_push(cleans_up, NULL);
    blocks(*(int *)file);
    pthread_cleanup_pop(0);
    return NULL;
}

int main(void)
{
    lock_twice(PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_STALLED);
    lock_twice(PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_STALLED);
    lock_twice(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST);
    int ends[2];
    pthread_t thread;
    if (pipe(ends) != 0 || pthread_create(&thread, NULL, guards, ends) != 0)
        return 1;
    usleep(50000);
    return pthread_cancel(thread) || pthread_join(thread, NULL);
}
