/* Recurses 200,000 deep, or until the stack overflows. usage: deep [overflow|caught] */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "subject.h"

/* In the file `reached`, which outlasts a crash. */
static long *reached;
static sigjmp_buf landing;

void pong(long left);

KEEP void ping(long left)
{
    ++*reached;
    if (left > 1)
        pong(left - 1);
    FENCE();
}

KEEP void pong(long left)
{
    ++*reached;
    if (left > 1)
        ping(left - 1);
    FENCE();
}

KEEP void *dives(void *depth)
{
    ping((long)depth);
    FENCE();
    return NULL;
}

HIDDEN static void on_overflow(int number)
{
    siglongjmp(landing, number);
}

int main(int argc, char **argv)
{
    static char room[65536];
    int file = open("reached", O_RDWR | O_CREAT | O_TRUNC, 0666);
    if (ftruncate(file, 8) != 0)
        return 1;
    reached = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (is_word(argc, argv, "caught")) {
        sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK},
                  NULL);
    }
    if (argc > 1) {
        if (sigsetjmp(landing, 1) == 0)
            dives((void *)(1L << 30));
        return puts("caught") < 0;
    }
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 20);
    return pthread_create(&thread, &attributes, dives, (void *)200000L) ||
           pthread_join(thread, NULL);
}
