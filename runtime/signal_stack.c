/* SPDX-License-Identifier: MIT */
#include "signal_stack.h"

#include <signal.h>
#include <sys/mman.h>

#include "memory.h"
#include "system.h"
#include "thread.h"

/* The program's SA_ONSTACK handlers will run here too. Untouched pages cost no memory. */
enum { STACK_SIZE = 256 * 1024, GUARD_SIZE = DWELL_ARCH_PAGE_SIZE };

struct signal_stack {
    char *bytes;
    struct signal_stack *next_spare;
};

static struct signal_stack *spares;

void dwell_signal_stack_reset(void)
{
    spares = NULL;
}

static struct signal_stack *obtain(void)
{
    /* Any thread adds to the list, but only the lock's holder takes from it. */
    struct signal_stack *stack = __atomic_load_n(&spares, __ATOMIC_ACQUIRE);
    while (stack)
        if (__atomic_compare_exchange_n(&spares, &stack, stack->next_spare, true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_ACQUIRE))
            return stack;
    char *bytes =
        dwell_system_map(GUARD_SIZE + STACK_SIZE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (!bytes || !(stack = dwell_memory_take(sizeof *stack)))
        return NULL;
    dwell_syscall(SYS_mprotect, bytes, GUARD_SIZE, PROT_NONE);
    stack->bytes = bytes + GUARD_SIZE;
    return stack;
}

static stack_t current_stack(void)
{
    stack_t current = {0};
    dwell_syscall(SYS_sigaltstack, NULL, &current);
    return current;
}

void *dwell_signal_stack_install(void)
{
    bool has_none = dwell_self.is_newborn || (current_stack().ss_flags & SS_DISABLE);
    struct signal_stack *stack = has_none ? obtain() : NULL;
    if (stack) {
        stack_t ours = {.ss_sp = stack->bytes, .ss_size = STACK_SIZE};
        dwell_syscall(SYS_sigaltstack, &ours, NULL);
    }
    return stack;
}

void dwell_signal_stack_remove(void *installed)
{
    struct signal_stack *stack = installed;
    stack_t none = {.ss_flags = SS_DISABLE}, previous = none;
    if (dwell_syscall(SYS_sigaltstack, &none, &previous) < 0)
        return;
    if (previous.ss_sp != stack->bytes && !(previous.ss_flags & SS_DISABLE))
        dwell_syscall(SYS_sigaltstack, &previous, NULL);
    stack->next_spare = __atomic_load_n(&spares, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&spares, &stack->next_spare, stack, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}
