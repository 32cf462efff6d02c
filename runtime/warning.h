/* SPDX-License-Identifier: MIT
 * The one line that a process may print when its recording cannot be written. Needs the lock. */
#ifndef DWELL_WARNING_H
#define DWELL_WARNING_H

/* Notes which file standard error is. */
void dwell_warning_prepare(void);

/* `error` is a negated errno. */
void dwell_warning_give(const char *path, long error, const char *consequence);

#endif
