#include "import/capture/chunks.h"

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    uint64_t first = (*(const struct dwell_chunk *const *)a)->address;
    uint64_t second = (*(const struct dwell_chunk *const *)b)->address;
    return (first > second) - (first < second);
}

Chunks *chunks_index(char *bytes, size_t size, size_t used)
{
    Chunks *chunks = g_new0(Chunks, 1);
    chunks->in_order = g_ptr_array_new();
    size_t offset = sizeof(struct dwell_header);
    while (size - offset >= sizeof(struct dwell_chunk)) {
        struct dwell_chunk *chunk = (struct dwell_chunk *)(bytes + offset);
        if (chunk->kind == DWELL_CHUNK_NONE) {
            offset += sizeof *chunk;
            continue;
        }
        if (!chunk_is_plausible(chunk, used - offset)) {
            chunks->broken_at = offset;
            break;
        }
        chunk->size = MIN(chunk->size, (size - offset) / sizeof *chunk * sizeof *chunk);
        g_ptr_array_add(chunks->in_order, chunk);
        offset += chunk->size;
    }
    chunks->by_address = g_ptr_array_copy(chunks->in_order, NULL, NULL);
    g_ptr_array_sort(chunks->by_address, compare_addresses);
    return chunks;
}

void chunks_free(Chunks *chunks)
{
    g_ptr_array_unref(chunks->in_order);
    g_ptr_array_unref(chunks->by_address);
    g_free(chunks);
}

bool chunk_is_plausible(const struct dwell_chunk *chunk, size_t room)
{
    return chunk->kind < DWELL_CHUNK_KINDS && chunk->size && chunk->size % sizeof *chunk == 0 &&
           chunk->size <= room;
}

size_t chunk_record_count(const struct dwell_chunk *chunk, size_t record_size)
{
    return (chunk->size - sizeof *chunk) / record_size;
}

const void *chunks_follow(const Chunks *chunks, uint64_t address, enum dwell_chunk_kind kind,
                          uint64_t thread, size_t record_size)
{
    const struct dwell_chunk *chunk = NULL;
    for (guint low = 0, high = chunks->by_address->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const struct dwell_chunk *candidate = chunks->by_address->pdata[middle];
        if (candidate->address <= address) {
            chunk = candidate;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!chunk || chunk->kind != kind || chunk->thread_address != thread)
        return NULL;
    uint64_t offset = address - chunk->address - sizeof *chunk;
    if (offset % record_size || offset / record_size >= chunk_record_count(chunk, record_size))
        return NULL;
    return (const char *)(chunk + 1) + offset;
}
