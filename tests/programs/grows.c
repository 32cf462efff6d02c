/* Needs its recording to grow, in two threads. usage: grows [fork|kill] */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "growth.h"

KEEP void *worker(void *unused)
{
    ARC("-", "worker");
    GROW();
    return unused;
}

KEEP void last(void)
{
    FENCE();
}

int main(int argc, char **argv)
{
    pthread_t thread;
    GROW();
    if (pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL))
        return 1;
    if (is_word(argc, argv, "fork") && fork() == 0) {
        forget_arcs();
        GROW();
        print_arcs();
        _exit(0);
    }
    wait(NULL);
    CALL(last);
    print_arcs();
    return is_word(argc, argv, "kill") ? raise(SIGKILL) : 0;
}
