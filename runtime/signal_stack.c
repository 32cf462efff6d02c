/* SPDX-License-Identifier: MIT */
#include "signal_stack.h"

#include <signal.h>
#include <sys/mman.h>

#include "memory.h"
#include "system.h"
#include "thread.h"

/* The program's SA_ONSTACK handlers will run here too. Untouched pages cost no memory. */
enum { STACK_SIZE = 256 * 1024, GUARD_SIZE = DWELL_ARCH_LARGEST_PAGE };

struct signal_stack {
    struct dwell_pooled pooled;
    char *bytes;
};

static struct dwell_pool stacks;

static struct signal_stack *obtain(void)
{
    struct signal_stack *stack = dwell_pool_take(&stacks);
    if (stack)
        return stack;
    char *bytes =
        dwell_system_map(GUARD_SIZE + STACK_SIZE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (!bytes || !(stack = dwell_memory_take(sizeof *stack)))
        return NULL;
    dwell_syscall(SYS_mprotect, bytes, GUARD_SIZE, PROT_NONE);
    stack->bytes = bytes + GUARD_SIZE;
    dwell_pool_add(&stacks, &stack->pooled);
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
    dwell_pool_give_back(&stacks, &stack->pooled);
}
