/* SPDX-License-Identifier: MIT
 * Memory that is not part of the recording. */
#ifndef DWELL_MEMORY_H
#define DWELL_MEMORY_H

#include <stddef.h>

/* Zeroed memory, aligned to a cache line and never freed; null on failure. Safe in any thread and
 * in a signal handler. */
void *dwell_memory_take(size_t size);

#endif
