/* SPDX-License-Identifier: MIT
 * Has the child of a fork start its own recording, under the calls that were open. One that comes
 * about unseen starts at its first hook, with no open calls. */
#ifndef DWELL_FORK_H
#define DWELL_FORK_H

#include "call.h"

/* For fork() itself. Calls libc. */
void dwell_fork_watch(void);

/* Before any other kind of fork, and then in its child. */
void dwell_fork_prepare(struct dwell_spot spot);
void dwell_fork_start_child(bool keeps_stack);

#endif
