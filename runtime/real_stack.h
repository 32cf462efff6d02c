/* SPDX-License-Identifier: MIT
 * What is known of the stacks that a thread was given: its own, and the one for signals. */
#ifndef DWELL_REAL_STACK_H
#define DWELL_REAL_STACK_H

#include "compiler.h"

#include <stdbool.h>
#include <stdint.h>

struct dwell_real_stack {
    uintptr_t readable_from; /* up to `top` */
    uintptr_t top;
    uintptr_t main_size;       /* zero for other threads, whose stacks end at a guard page */
    uintptr_t bottom;          /* just above that page; zero until it is found */
    uintptr_t alternate_start; /* of the signal stack that a hook last ran on */
    uintptr_t alternate_size;
};

void dwell_real_stack_init(struct dwell_real_stack *stack, bool is_main);

bool dwell_real_stack_is_own(struct dwell_real_stack *stack, uintptr_t address);

/* For these, `address` need not be mapped. */
bool dwell_real_stack_read(struct dwell_real_stack *stack, uintptr_t address, uintptr_t *value);
bool dwell_real_stack_holds(struct dwell_real_stack *stack, uintptr_t address,
                            uintptr_t return_address);

/* Asks the kernel whether the thread, at `position`, is on its signal stack. */
bool dwell_real_stack_check_alternate(struct dwell_real_stack *stack, uintptr_t position);

/* By the last such answer. */
DWELL_INLINE bool dwell_real_stack_is_alternate(const struct dwell_real_stack *stack,
                                                uintptr_t position)
{
    return position - stack->alternate_start < stack->alternate_size;
}

#endif
