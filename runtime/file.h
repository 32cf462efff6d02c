/* SPDX-License-Identifier: MIT
 *
 * The file behind the recording. No descriptor stays open, so the program may close or count its
 * own as it likes. Both functions need the lock, and warn on standard error when they fail. */
#ifndef DWELL_FILE_H
#define DWELL_FILE_H

#include <stddef.h>

/* Creates this process's file and maps its first `size` bytes; null on failure. */
void *dwell_file_create(const char *host, size_t size);

/* Appends `size` bytes and maps them; null on failure. The disk space is reserved, so writing to
 * the mapping cannot raise SIGBUS. */
void *dwell_file_extend(size_t size);

#endif
