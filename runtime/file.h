/* SPDX-License-Identifier: MIT
 *
 * The file behind the recording. No descriptor stays open, so the program may close or count its
 * own as it likes. All of this needs the lock, and warns on standard error when it fails. */
#ifndef DWELL_FILE_H
#define DWELL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of the file, in memory. */
struct dwell_segment {
    char *bytes;
    size_t size;
    uint64_t offset;
    size_t taken; /* may pass the size */
    const struct dwell_segment *previous;
};

/* Creates this process's file and maps its first `size` bytes; null on failure. */
void *dwell_file_create(const char *host, size_t size);

/* Appends `size` bytes and maps them; null on failure. The disk space is reserved, so writing to
 * the mapping cannot raise SIGBUS. */
void *dwell_file_extend(size_t size);

/* Whether the file system refuses mappings, so that segments are ordinary memory. */
bool dwell_file_is_copied(void);

/* Sees to it that readers on any host find what the segments hold. */
bool dwell_file_flush(const struct dwell_segment *last);

/* Keeps a descriptor after all, for a process that is about to lose the right to open the file. */
void dwell_file_hold(void);

#endif
