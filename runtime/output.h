/* SPDX-License-Identifier: MIT
 *
 * Room for records in the recording. When the file cannot grow, the room comes from ordinary
 * memory, so that the runtime works on, and the header says that records are missing. All memory
 * is zeroed. Null means that there is none of either kind. Safe in a signal handler. */
#ifndef DWELL_OUTPUT_H
#define DWELL_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "dwell_recording.h"

extern struct dwell_header *dwell_header;

/* Starts a new recording, and fills in who and where the process is. Needs the lock. */
bool dwell_output_open(void);

/* Makes the file recognisable, once the rest of the header is filled in. */
void dwell_output_commit(void);

/* For the end of a process, on a file system that does not see to this by itself. */
void dwell_output_flush(void);

/* Does that about once a second, if the file is only a copy. */
void dwell_output_keep_up(uint64_t now_ns);

void dwell_output_note_loss(enum dwell_loss loss);
void dwell_output_note(enum dwell_header_flag flag);

/* The `size` bytes of a new chunk. */
void *dwell_output_chunk(enum dwell_chunk_kind kind, struct dwell_thread_record *thread,
                         size_t size);

/* One record from `*chunk`, which belongs to the calling thread, starts as null, and is replaced
 * by a larger one when it is full. Its `next` is then the old one. */
void *dwell_output_record(struct dwell_chunk **chunk, enum dwell_chunk_kind kind,
                          struct dwell_thread_record *thread, size_t size);

#endif
