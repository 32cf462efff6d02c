/* SPDX-License-Identifier: MIT */
#include "signal_stack.h"

#include <signal.h>
#include <sys/mman.h>

#include "lock.h"
#include "memory.h"
#include "system.h"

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
    struct signal_stack *stack = spares;
    if (stack) {
        spares = stack->next_spare;
        return stack;
    }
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
    struct signal_stack *stack = current_stack().ss_flags & SS_DISABLE ? obtain() : NULL;
    if (stack) {
        stack_t ours = {.ss_sp = stack->bytes, .ss_size = STACK_SIZE};
        dwell_syscall(SYS_sigaltstack, &ours, NULL);
    }
    return stack;
}

void dwell_signal_stack_remove(void *installed)
{
    struct signal_stack *stack = installed;
    uint64_t signals = dwell_lock();
    stack_t none = {.ss_flags = SS_DISABLE};
    if (current_stack().ss_sp != stack->bytes || dwell_syscall(SYS_sigaltstack, &none, NULL) == 0) {
        stack->next_spare = spares;
        spares = stack;
    }
    dwell_unlock(signals);
}
