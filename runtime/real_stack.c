/* SPDX-License-Identifier: MIT */
#include "real_stack.h"

#include <signal.h>

#include "output.h"
#include "system.h"
#include "thread.h"

enum { PAGE = DWELL_SMALLEST_PAGE, MOST_PAGES_PROBED = 64 };

#define LARGEST_STACK ((uintptr_t)1 << (sizeof(uintptr_t) == 8 ? 36 : 28))

extern void *__libc_stack_end;

/* glibc puts the thread-locals of all but the main thread at the top of their stacks. */
void dwell_real_stack_init(struct dwell_real_stack *stack, bool is_main)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    uint64_t limit = dwell_header->stack_limit;
    stack->top = is_main ? (uintptr_t)__libc_stack_end : (uintptr_t)&dwell_self;
    stack->readable_from = (dwell_self.is_newborn ? here : stack->top) / PAGE * PAGE;
    if (is_main)
        stack->main_size = limit && limit < LARGEST_STACK ? (uintptr_t)limit : LARGEST_STACK;
}

/* The thread's own stack stays mapped, so each of its pages is probed only once. A signal handler
 * may probe further meanwhile; that is then forgotten, but all that is stored stays true. */
static bool reaches(struct dwell_real_stack *stack, uintptr_t address, uintptr_t farthest)
{
    uintptr_t from = stack->readable_from;
    if (from - address < farthest) {
        while (address < from && from != stack->bottom) {
            if (dwell_system_is_readable(from - PAGE))
                stack->readable_from = from -= PAGE;
            else
                stack->bottom = from;
        }
    }
    return from <= address && address < stack->top;
}

/* Probing would make the main thread's stack grow. */
bool dwell_real_stack_is_own(struct dwell_real_stack *stack, uintptr_t address)
{
    return stack->main_size ? stack->top - address <= stack->main_size
                            : reaches(stack, address, LARGEST_STACK / 64);
}

bool dwell_real_stack_read(struct dwell_real_stack *stack, uintptr_t address, uintptr_t *value)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < stack->readable_from && stack->top - here <= stack->main_size)
        stack->readable_from = here / PAGE * PAGE;
    if (address % sizeof *value || (address / PAGE != here / PAGE &&
                                    !reaches(stack, address, (uintptr_t)MOST_PAGES_PROBED * PAGE) &&
                                    !dwell_system_is_readable(address)))
        return false;
    *value = *(const uintptr_t *)address;
    return true;
}

bool dwell_real_stack_holds(struct dwell_real_stack *stack, uintptr_t address,
                            uintptr_t return_address)
{
    uintptr_t saved;
    return dwell_real_stack_read(stack, address, &saved) &&
           dwell_arch_plain_address(saved) == return_address;
}

bool dwell_real_stack_check_alternate(struct dwell_real_stack *stack, uintptr_t position)
{
    stack_t alternate = {0};
    dwell_syscall(SYS_sigaltstack, NULL, &alternate);
    bool is_on_it = position - (uintptr_t)alternate.ss_sp < alternate.ss_size;
    if (is_on_it) {
        stack->alternate_start = (uintptr_t)alternate.ss_sp;
        stack->alternate_size = alternate.ss_size;
    } else if (dwell_real_stack_is_alternate(stack, position)) {
        stack->alternate_size = 0; /* the memory has found another use */
    }
    return is_on_it;
}
