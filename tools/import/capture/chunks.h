/* The chunks of a recording in memory, and the records in them. */
#ifndef CAPTURE_CHUNKS_H
#define CAPTURE_CHUNKS_H

#include "base/error.h"
#include "dwell_recording.h"

typedef struct chunks {
    GPtrArray *in_order;   /* struct dwell_chunk, as in the file */
    GPtrArray *by_address; /* the same, by their address in the process */
} Chunks;

/* Null if the bytes are no chain of chunks; `*bad_offset` then says where it breaks. */
Chunks *chunks_index(const char *bytes, size_t size, size_t *bad_offset);
void chunks_free(Chunks *chunks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chunks, chunks_free)

size_t chunk_record_count(const struct dwell_chunk *chunk, size_t record_size);

/* The record that a reference names; null unless it is a whole record of that kind and thread. */
const void *chunks_follow(const Chunks *chunks, uint64_t address, enum dwell_chunk_kind kind,
                          uint64_t thread, size_t record_size);

#endif
