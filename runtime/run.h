/* SPDX-License-Identifier: MIT
 * Which run a process belongs to. */
#ifndef DWELL_RUN_H
#define DWELL_RUN_H

#include "text.h"

/* Opens the folder of this process's run, which it creates if need be, and adds the folder's path
 * to `path`. Follows no symbolic link in the parts that dwell names. Returns a descriptor or a
 * negated errno. Needs the lock. */
long dwell_run_open(const char *host, uint32_t pid, struct dwell_text *path);

/* The parent's pid, its parent's, and so on, as far as they are known. */
void dwell_run_list_ancestors(uint32_t *pids, size_t count);

#endif
