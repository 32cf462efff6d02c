/* SPDX-License-Identifier: MIT */
#ifndef DWELL_FORK_H
#define DWELL_FORK_H

/* Has each child of fork() start its own recording, under the calls that were open. Other kinds of
 * child start theirs at their first hook, with no open calls. Calls libc. */
void dwell_fork_watch(void);

#endif
