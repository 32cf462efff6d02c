/* SPDX-License-Identifier: MIT
 * Alternate signal stacks, so that a sample takes no room on a small thread or fiber stack. */
#ifndef DWELL_SIGNAL_STACK_H
#define DWELL_SIGNAL_STACK_H

/* Gives the calling thread one. Null if it has one already, or without memory. */
void *dwell_signal_stack_install(void);

void dwell_signal_stack_remove(void *stack);

#endif
