/* SPDX-License-Identifier: MIT
 * Memory that is not part of the recording. */
#ifndef DWELL_MEMORY_H
#define DWELL_MEMORY_H

#include <stddef.h>

/* Zeroed memory, aligned to a cache line and never freed; null on failure. Safe in any thread and
 * in a signal handler. */
void *dwell_memory_take(size_t size);

/* The same, but it is zeroed again in the child of any kind of fork. */
void *dwell_memory_take_uninherited(size_t size);

#endif
