/* Takes a signal, whose handler has hooks, after every instruction. usage: stepped [alternate] */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "subject.h"

enum { TRAP_FLAG = 0x100, SYSCALL_INSTRUCTION = 0x050f };

static long traps;

KEEP void in_handler(void)
{
    traps++;
}

KEEP void on_trap(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    /* The kernel kills a process that traps with the signal blocked. */
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (*(unsigned short *)registers[REG_RIP] == SYSCALL_INSTRUCTION &&
        registers[REG_RAX] == SYS_rt_sigprocmask)
        registers[REG_EFL] &= ~TRAP_FLAG;
    in_handler();
    FENCE();
}

UNSEEN void set_trap_flag(long flag)
{
    __asm__ volatile("sub $128, %%rsp; pushf; andq $~0x100, (%%rsp); or %0, (%%rsp); popf; lea "
                     "128(%%rsp), %%rsp" ::"r"(flag)
                     : "memory", "cc");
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

KEEP void steps(int rounds, long flag)
{
    for (int i = 0; i < rounds; i++) {
        set_trap_flag(flag);
        CALL(descend, i % 3);
        set_trap_flag(0);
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
    sigaction(SIGTRAP, &action, NULL);
    /* First the slow paths, then the fast ones. */
    for (int i = 0; i < 3; i++)
        CALL(steps, i == 1 ? 100000 : 20, i == 1 ? 0 : TRAP_FLAG);
    alternate.ss_flags = SS_DISABLE;
    sigaltstack(&alternate, NULL);
    print_arcs();
    printf("traps %ld\n", traps);
    return 0;
}
