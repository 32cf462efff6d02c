/* SPDX-License-Identifier: MIT */
#include "parallel/stream.h"

#include "compiler.h"
#include "output.h"

enum {
    FIRST_CHUNK = 256,
    LARGEST_CHUNK = 64 * 1024,
    FREE_BYTES = 2 << 20,
    BYTES_PER_MEETING = 40,
    USUAL_WORK_BYTES = 7,
};

static bool add_chunk(struct dwell_stream *stream, struct dwell_thread_record *thread)
{
    if (stream->chunk_size < LARGEST_CHUNK)
        stream->chunk_size = stream->chunk_size ? 2 * stream->chunk_size : FIRST_CHUNK;
    stream->next = dwell_output_chunk(DWELL_CHUNK_STEPS, thread, stream->chunk_size);
    stream->end = stream->next + stream->chunk_size;
    /* Past the end of the file, chunks would only use up memory. */
    stream->is_broken = !stream->next || (dwell_header->losses & DWELL_LOSS_DISK);
    return !stream->is_broken;
}

void dwell_stream_write(struct dwell_stream *stream, struct dwell_thread_record *thread,
                        enum dwell_step_item item, const uint64_t *numbers)
{
    unsigned count = dwell_step_numbers(item);
    if (stream->is_broken ||
        ((size_t)(stream->end - stream->next) <= (size_t)count * DWELL_LONGEST_NUMBER &&
         !add_chunk(stream, thread)))
        return;
    uint8_t *start = stream->next;
    stream->next = dwell_step_encode(start + 1, numbers, count);
    dwell_barrier();
    *start = (uint8_t)item;
    stream->bytes += (uint64_t)(stream->next - start);
    stream->meetings += item >= DWELL_STEP_MEETING;
}

uint64_t dwell_stream_spare_items(const struct dwell_stream *stream)
{
    uint64_t budget = FREE_BYTES + stream->meetings * BYTES_PER_MEETING;
    return 1 + (budget > stream->bytes ? (budget - stream->bytes) / USUAL_WORK_BYTES : 0);
}

uint64_t dwell_stream_edge(const struct dwell_thread_record *thread, const struct dwell_edge *edge)
{
    int64_t distance =
        (int64_t)((uint64_t)(uintptr_t)edge - (uintptr_t)thread->root) / DWELL_STEP_EDGE_UNIT;
    return distance < 0 ? ~((uint64_t)distance << 1) : (uint64_t)distance << 1;
}
