/* SPDX-License-Identifier: MIT
 * Writes a thread's items; see enum dwell_step_item. */
#ifndef DWELL_STREAM_H
#define DWELL_STREAM_H

#include <stdbool.h>
#include <stddef.h>

#include "dwell_recording.h"

struct dwell_stream {
    uint8_t *next, *end;
    size_t chunk_size;
    uint64_t bytes;
    uint64_t meetings;
    bool is_broken; /* an item is missing, so none may follow */
};

typedef uint64_t dwell_step_values[DWELL_STEP_MOST_NUMBERS];

void dwell_stream_write(struct dwell_stream *stream, struct dwell_thread_record *thread,
                        enum dwell_step_item item, const uint64_t *numbers);

/* How many items of work the next superstep may have, for the stream to keep to its budget; at
 * least one. */
uint64_t dwell_stream_spare_items(const struct dwell_stream *stream);

uint64_t dwell_stream_edge(const struct dwell_thread_record *thread, const struct dwell_edge *edge);

#endif
