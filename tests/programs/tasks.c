/* Starts threads and processes. usage: tasks threads|fork|raw-fork|exec|system|cancel */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

KEEP void tick(void)
{
    FENCE();
}

KEEP void ticks(int count)
{
    while (count--)
        tick();
    FENCE();
}

KEEP void *worker(void *unused)
{
    ticks(1000000);
    return unused;
}

KEEP void threads(void)
{
    pthread_t ids[8];
    for (int i = 0; i < 8; i++)
        pthread_create(&ids[i], NULL, worker, NULL);
    for (int i = 0; i < 8; i++)
        pthread_join(ids[i], NULL);
}

KEEP void forks(int raw)
{
    long child = raw ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
    ticks(child ? 20 : 300);
    if (!child)
        _exit(0);
    wait(NULL);
    FENCE();
}

KEEP void *blocks(void *unused)
{
    pause();
    return unused;
}

KEEP void after_cancel(void)
{
    for (int i = 0; i < 300000; i++) {
        spin(1000);
        tick();
    }
}

KEEP void cancels(void)
{
    pthread_t id;
    void *result = NULL;
    pthread_create(&id, NULL, blocks, NULL);
    usleep(20000);
    pthread_cancel(id);
    pthread_join(id, &result);
    printf("cancelled %d\n", result == PTHREAD_CANCELED);
    after_cancel();
    FENCE();
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    ticks(4000);
    if (strcmp(what, "threads") == 0)
        threads();
    else if (strstr(what, "fork"))
        forks(*what == 'r');
    else if (strcmp(what, "exec") == 0)
        execl(argv[0], argv[0], NULL);
    else if (strcmp(what, "system") == 0)
        return system(argv[0]);
    else if (strcmp(what, "cancel") == 0)
        cancels();
    return 0;
}
