/* Relies on having one thread, or small stacks, or a clean exec.
 * usage: lonely unshare|setuid|pthread_exit|small-stack|exec */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "growth.h"

KEEP void burns(void)
{
    for (long long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + 12000000;
         read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        spin(100000);
}

KEEP void *outlives(void *main_thread)
{
    ARC("-", "outlives");
    pthread_join(*(pthread_t *)main_thread, NULL);
    CALL(burns);
    GROW();
    print_arcs();
    return NULL;
}

KEEP void cramped(void)
{
    ARC("-", "cramped");
    CALL(burns);
    CALL(grows, 3);
}

/* 6 KiB, above a guard. */
HIDDEN static void run_cramped(void)
{
    enum { GUARD = 65536 };
    static ucontext_t fiber, back;
    char *room = mmap(NULL, 2L * GUARD, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(room, GUARD, PROT_NONE);
    read_clock(CLOCK_THREAD_CPUTIME_ID);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = room + GUARD, .ss_size = 6144};
    fiber.uc_link = &back;
    makecontext(&fiber, cramped, 0);
    swapcontext(&back, &fiber);
}

/* The kernel takes long over these arguments, so a tick often falls inside the call. */
UNSEEN int exec_again(char **argv, long left)
{
    static char padding[100000];
    char count[24];
    memset(padding, 'x', sizeof padding - 1);
    snprintf(count, sizeof count, "%ld", left - 1);
    setenv("LEFT", count, 1);
    for (char name[] = "PADDING0"; name[7] < '9'; name[7]++)
        setenv(name, padding, 1);
    char **words = again(argv, "exec");
    return left ? execv(*words, words) : puts("last image") < 0;
}

int main(int argc, char **argv)
{
    static pthread_t self, thread;
    const char *left = getenv("LEFT");
    if (is_word(argc, argv, "exec"))
        return exec_again(argv, left ? strtol(left, NULL, 10) : 8);
    if (is_word(argc, argv, "pthread_exit")) {
        self = pthread_self();
        pthread_create(&thread, NULL, outlives, &self);
        pthread_exit(NULL);
    }
    if (is_word(argc, argv, "unshare"))
        printf("unshared %d\n", unshare(CLONE_NEWUSER));
    if (is_word(argc, argv, "setuid"))
        printf("dropped %d\n", setuid(65534));
    if (is_word(argc, argv, "small-stack"))
        run_cramped();
    CALL(burns);
    GROW();
    print_arcs();
    return 0;
}
