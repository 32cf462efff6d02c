#include "import/capture/byte_order.h"

#include "import/capture/chunks.h"

// clang-format off
/* The widths of a structure's members, up to its last integer. */
#define ENTRY "888"
#define EDGE(second_half_of_union) ENTRY "8888888" "88" second_half_of_union "8" "42222"
static const char header_widths[] = "11111111" "44844888844" "4444" "44888" "444444444444" "88";
static const char chunk_widths[] = "4488";
static const char merged_edge_widths[] = EDGE("8");

static const struct layout {
    size_t size; /* of each record; zero if the chunk has only one */
    const char *widths;
} layouts[DWELL_CHUNK_KINDS] = {
    [DWELL_CHUNK_MODULE] = {0, "4488888"},
    [DWELL_CHUNK_THREAD] = {0, "888448888" "1111111111111111" "888444"},
    [DWELL_CHUNK_FRAMES] = {sizeof(struct dwell_frame), "88888888"},
    [DWELL_CHUNK_EDGES] = {sizeof(struct dwell_edge), EDGE("44")},
    [DWELL_CHUNK_SAMPLES] = {sizeof(struct dwell_sample), ENTRY "8888888444"},
    [DWELL_CHUNK_EVENTS] = {sizeof(struct dwell_event), "888224"},
    [DWELL_CHUNK_TRACE] = {0, ""},
    [DWELL_CHUNK_DURATIONS] = {sizeof(struct dwell_durations), ENTRY "8888"},
    [DWELL_CHUNK_CHILDREN] = {sizeof(struct dwell_child), "8888444"},
    [DWELL_CHUNK_TRAFFIC] = {sizeof(struct dwell_traffic), ENTRY "884444"},
    [DWELL_CHUNK_STEPS] = {0, ""},
    [DWELL_CHUNK_REGION] = {0, "8888888888" "422"},
    [DWELL_CHUNK_PERF_EVENTS] = {sizeof(struct dwell_perf_event), "888888"},
    [DWELL_CHUNK_COUNTS] = {sizeof(struct dwell_count), ENTRY "888888" "44"},
};
// clang-format on

static void reverse_members(char *bytes, size_t size, const char *widths)
{
    for (size_t width; *widths && (width = (size_t)(*widths++ - '0')) <= size; size -= width) {
        for (size_t i = 0; i < width / 2; i++) {
            char first = bytes[i];
            bytes[i] = bytes[width - 1 - i];
            bytes[width - 1 - i] = first;
        }
        bytes += width;
    }
}

bool byte_order_adapt_header(struct dwell_header *header)
{
    bool is_reversed = header->version && !(header->version & G_MAXUINT16);
    if (is_reversed)
        reverse_members((char *)header, sizeof *header, header_widths);
    return is_reversed;
}

static void adapt_records(struct dwell_chunk *chunk)
{
    struct layout layout = layouts[chunk->kind];
    size_t size = layout.size ? layout.size : chunk->size - sizeof *chunk;
    for (size_t at = sizeof *chunk; size && size <= chunk->size - at; at += size) {
        char *record = (char *)chunk + at;
        bool is_merged = chunk->kind == DWELL_CHUNK_EDGES &&
                         (((struct dwell_edge *)record)->flags & DWELL_EDGE_MERGED);
        reverse_members(record, size, is_merged ? merged_edge_widths : layout.widths);
    }
}

void byte_order_adapt_chunks(char *bytes, size_t size)
{
    struct dwell_chunk *chunk;
    for (size_t at = sizeof(struct dwell_header); size - at >= sizeof *chunk;
         at += chunk->kind ? chunk->size : sizeof *chunk) {
        chunk = (struct dwell_chunk *)(bytes + at);
        reverse_members((char *)chunk, sizeof *chunk, chunk_widths);
        if (!chunk->kind)
            continue;
        if (!chunk_is_plausible(chunk, size - at))
            return;
        adapt_records(chunk);
    }
}
