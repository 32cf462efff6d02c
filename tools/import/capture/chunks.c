#include "import/capture/chunks.h"

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    uint64_t first = (*(const struct dwell_chunk *const *)a)->address;
    uint64_t second = (*(const struct dwell_chunk *const *)b)->address;
    return (first > second) - (first < second);
}

Chunks *chunks_index(const char *bytes, size_t size, size_t *bad_offset)
{
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (size_t offset = sizeof(struct dwell_header); offset < size;) {
        const struct dwell_chunk *chunk = (const struct dwell_chunk *)(bytes + offset);
        if (size - offset >= sizeof *chunk && chunk->kind == DWELL_CHUNK_NONE) {
            offset += sizeof *chunk;
            continue;
        }
        if (size - offset < sizeof *chunk || chunk->kind >= DWELL_CHUNK_KINDS || !chunk->size ||
            chunk->size % sizeof *chunk || chunk->size > size - offset) {
            *bad_offset = offset;
            return NULL;
        }
        g_ptr_array_add(in_order, (gpointer)chunk);
        offset += chunk->size;
    }
    Chunks *chunks = g_new(Chunks, 1);
    chunks->by_address = g_ptr_array_copy(in_order, NULL, NULL);
    g_ptr_array_sort(chunks->by_address, compare_addresses);
    chunks->in_order = g_steal_pointer(&in_order);
    return chunks;
}

void chunks_free(Chunks *chunks)
{
    g_ptr_array_unref(chunks->in_order);
    g_ptr_array_unref(chunks->by_address);
    g_free(chunks);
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
