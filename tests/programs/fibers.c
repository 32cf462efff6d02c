/* Runs fibers under a scheduler that has no hooks.
 * usage: fibers heap|carved|handmade|moving|handmade-moving|timed */
#undef _FORTIFY_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <ucontext.h>
#include <unistd.h>

#include "subject.h"

enum { FIBERS = 6, STACK_SIZE = 96 * 1024, GENERATIONS = 3 };

struct context {
    ucontext_t made;
    jmp_buf handmade;
};

static struct fiber {
    struct context own, *scheduler;
    char *stack;
    enum { NEW, STARTED, DONE } state;
    long long cpu_ns;
} fibers[FIBERS], *current;

static int is_handmade, is_timed;

HIDDEN static void transfer(struct context *from, struct context *to)
{
    if (!is_handmade)
        swapcontext(&from->made, &to->made);
    else if (_setjmp(from->handmade) == 0)
        _longjmp(to->handmade, 1);
}

UNSEEN void start_on(const char *top, void (*function)(void))
{
#if defined __x86_64__
    __asm__ volatile("mov %0, %%rsp; call *%1" ::"r"(top), "r"(function) : "memory");
#elif defined __aarch64__
    __asm__ volatile("mov sp, %0; blr %1" ::"r"(top), "r"(function) : "memory", "x30");
#elif defined __riscv
    __asm__ volatile("mv sp, %0; jalr %1" ::"r"(top), "r"(function) : "memory", "ra");
#else
    (void)top, (void)function;
#endif
    abort();
}

KEEP void yields(void)
{
    transfer(&current->own, current->scheduler);
    FENCE();
}

KEEP void leaf(void)
{
    FENCE();
}

KEEP void buffers(void)
{
    char room[40000];
    __asm__ volatile("" ::"r"(room) : "memory");
    CALL(leaf);
    CALL(yields);
    CALL(leaf);
}

KEEP void descends(int depth)
{
    if (depth > 0)
        CALL(descends, depth - 1);
    CALL(yields);
    CALL(leaf);
}

/* Runs no hook between a switch and its work. */
KEEP void computes(void)
{
    for (int i = 0; i < 3; i++) {
        long long start = read_clock(CLOCK_THREAD_CPUTIME_ID);
        spin(10000000);
        current->cpu_ns += read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
        transfer(&current->own, current->scheduler);
    }
}

KEEP void idles(void)
{
    for (int i = 0; i < 10; i++)
        CALL(yields);
}

KEEP void even_fiber(void)
{
    ARC("-", "even_fiber");
    for (int i = 0; !is_timed && i < 40; i++)
        CALL(descends, (int)(current - fibers + i) % 5);
    if (is_timed)
        CALL(computes);
    current->state = DONE;
    transfer(&current->own, current->scheduler);
    abort();
}

KEEP void odd_fiber(void)
{
    ARC("-", "odd_fiber");
    for (int i = 0; !is_timed && i < 40; i++) {
        CALL(buffers);
        transfer(&current->own, current->scheduler);
        CALL(leaf);
    }
    if (is_timed)
        CALL(idles);
    current->state = DONE;
    if (is_handmade)
        transfer(&current->own, current->scheduler);
    else
        setcontext(&current->scheduler->made);
    abort();
}

HIDDEN static void resume(struct fiber *fiber, void (*function)(void))
{
    struct context scheduler;
    fiber->scheduler = &scheduler;
    current = fiber;
    if (fiber->state == NEW) {
        fiber->state = STARTED;
        getcontext(&fiber->own.made);
        fiber->own.made.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = STACK_SIZE};
        makecontext(&fiber->own.made, function, 0);
        if (is_handmade) {
            if (_setjmp(scheduler.handmade) == 0)
                start_on(fiber->stack + STACK_SIZE, function);
            return;
        }
    }
    transfer(&scheduler, &fiber->own);
}

/* Resumes the next fiber, and tells whether there was one. */
HIDDEN static int step(int generation)
{
    static int turn;
    for (int i = 0; i < FIBERS; i++) {
        int index = ++turn % FIBERS;
        if (fibers[index].state != DONE) {
            resume(&fibers[index], (index + generation) % 2 ? odd_fiber : even_fiber);
            return 1;
        }
    }
    return 0;
}

KEEP void between(void)
{
    FENCE();
}

KEEP void schedules(int generation)
{
    for (int i = 0; step(generation); i++) {
        if (i % 3 == 0)
            CALL(between);
        if (is_timed)
            usleep(500);
    }
}

static volatile long holder, is_over;

/* Takes turns with another thread, and waits in a way that dwell does not see. */
HIDDEN static void *carries(void *number)
{
    for (unsigned steps = (unsigned)(long)number; !is_over;) {
        while (holder != (long)number && !is_over)
            sched_yield();
        for (int i = (int)(++steps % 4); i >= 0 && !is_over; i--)
            is_over = !step(0);
        __atomic_store_n(&holder, !number, __ATOMIC_SEQ_CST);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    _Alignas(16) char carved[FIBERS][STACK_SIZE];
    const char *mode = argc > 1 ? argv[1] : "heap";
    char *stacks = strcmp(mode, "carved") == 0 ? *carved : aligned_alloc(16, sizeof carved);
    is_handmade = strstr(mode, "handmade") != NULL;
    is_timed = strcmp(mode, "timed") == 0;
    for (int generation = 0; generation < (is_timed ? 1 : GENERATIONS); generation++) {
        for (int i = 0; i < FIBERS; i++)
            fibers[i] = (struct fiber){.stack = stacks + (size_t)i * STACK_SIZE};
        pthread_t threads[2];
        is_over = 0;
        for (long i = 0; i < 2 && strstr(mode, "moving"); i++)
            pthread_create(&threads[i], NULL, carries, (void *)i);
        for (int i = 0; i < 2 && strstr(mode, "moving"); i++)
            pthread_join(threads[i], NULL);
        CALL(schedules, generation);
        CALL(between);
    }
    if (is_timed)
        printf("time computes %lld 0\n", fibers[0].cpu_ns + fibers[2].cpu_ns + fibers[4].cpu_ns);
    print_arcs();
    return 0;
}
