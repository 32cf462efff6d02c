/* The chunks of a recording in memory, and the records in them. */
#ifndef CAPTURE_CHUNKS_H
#define CAPTURE_CHUNKS_H

#include "base/error.h"
#include "dwell_recording.h"

typedef struct chunks {
    GPtrArray *in_order;   /* struct dwell_chunk, as in the file */
    GPtrArray *by_address; /* the same, by their address in the process */
    size_t broken_at;      /* the offset of what should have been a chunk; or zero */
} Chunks;

/* Follows the chain of chunks as far as it goes. Of the `used` bytes only `size` may be there; a
 * chunk that this cuts is shortened in place. */
Chunks *chunks_index(char *bytes, size_t size, size_t used);
void chunks_free(Chunks *chunks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chunks, chunks_free)

/* Whether its kind and size can be right, with `room` bytes left from its start. */
bool chunk_is_plausible(const struct dwell_chunk *chunk, size_t room);

size_t chunk_record_count(const struct dwell_chunk *chunk, size_t record_size);

/* The record that a reference names; null unless it is a whole record of that kind and thread. */
const void *chunks_follow(const Chunks *chunks, uint64_t address, enum dwell_chunk_kind kind,
                          uint64_t thread, size_t record_size);

#endif
