/* Takes a signal, whose handler has hooks, after every instruction. usage: stepped [alternate] */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>

#include "subject.h"

static long traps;

KEEP void in_handler(void)
{
    traps++;
}

#ifdef __x86_64__

enum { TRAP_FLAG = 0x100, SYSCALL_INSTRUCTION = 0x050f, SIGNAL = SIGTRAP, STEPPED_ROUNDS = 6 };

/* The kernel kills a process that traps with the signal blocked. */
UNSEEN void avoid_blocked_traps(ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    if (*(unsigned short *)registers[REG_RIP] == SYSCALL_INSTRUCTION &&
        registers[REG_RAX] == SYS_rt_sigprocmask)
        registers[REG_EFL] &= ~TRAP_FLAG;
}

UNSEEN void set_stepping(long is_on)
{
    __asm__ volatile("sub $128, %%rsp; pushf; andq $~0x100, (%%rsp); or %0, (%%rsp); popf; lea "
                     "128(%%rsp), %%rsp" ::"r"(is_on * TRAP_FLAG)
                     : "memory", "cc");
}

#else

/* Other processors cannot step themselves, so a timer interrupts them as often as it can. */
enum { SIGNAL = SIGALRM, STEPPED_ROUNDS = 300 };

/* The delay grows until a round gets done. */
static volatile long is_stepping, delay_us;

UNSEEN void set_timer(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = delay_us += 7}, NULL);
}

UNSEEN void avoid_blocked_traps(ucontext_t *context)
{
    if (context && is_stepping)
        set_timer();
}

UNSEEN void set_stepping(long is_on)
{
    delay_us = traps % 20;
    if (is_on && !is_stepping++)
        set_timer();
}

#endif

KEEP void on_trap(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    in_handler();
    avoid_blocked_traps(context);
    FENCE();
}

KEEP void leaf(void)
{
    FENCE();
}

KEEP void descend(int depth)
{
    if (depth > 0)
        CALL(descend, depth - 1);
    CALL(leaf);
}

KEEP void steps(int rounds, long is_stepped)
{
    for (int i = 0; i < rounds; i++) {
        set_stepping(is_stepped);
        CALL(descend, i % 3);
        set_stepping(0);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    char room[65536];
    stack_t alternate = {.ss_sp = room, .ss_size = sizeof room};
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    if (argc > 1 && sigaltstack(&alternate, NULL) == 0)
        action.sa_flags |= SA_ONSTACK;
    sigaction(SIGNAL, &action, NULL);
    /* First the slow paths, then the fast ones. */
    for (int i = 0; i < 3; i++)
        CALL(steps, i == 1 ? 1000 : STEPPED_ROUNDS, i != 1);
    signal(SIGNAL, SIG_IGN);
    alternate.ss_flags = SS_DISABLE;
    sigaltstack(&alternate, NULL);
    print_arcs();
    printf("varies traps %ld\n", traps);
    return 0;
}
