#include "import/capture/trace.h"

#include <string.h>

#include "import/capture/chunks.h"

static uint64_t take_bits(uint64_t *word, int count)
{
    uint64_t bits = *word & (((uint64_t)1 << count) - 1);
    *word >>= count;
    return bits;
}

/* Replaces `*call`, which holds the previous one, and returns its size; zero at the end. */
static size_t decode(const char *bytes, size_t left, struct dwell_long_call *call)
{
    uint64_t word = 0;
    memcpy(&word, bytes, MIN(left, DWELL_TRACE_SHORT_SIZE));
    word = GUINT64_FROM_LE(word);
    uint64_t number = take_bits(&word, DWELL_TRACE_NUMBER_BITS);
    if (!number || left < (number == DWELL_TRACE_LONG_MARK ? sizeof *call : DWELL_TRACE_SHORT_SIZE))
        return 0;
    if (number == DWELL_TRACE_LONG_MARK) {
        memcpy(call, bytes, sizeof *call);
        call->number = GUINT32_FROM_LE(call->number);
        call->end_ns = GUINT64_FROM_LE(call->end_ns);
        call->duration_ns = GUINT64_FROM_LE(call->duration_ns);
        return sizeof *call;
    }
    call->number = (uint32_t)number;
    call->end_ns += take_bits(&word, DWELL_TRACE_ADVANCE_BITS);
    call->duration_ns = word;
    return DWELL_TRACE_SHORT_SIZE;
}

uint64_t trace_capacity(const struct recorded_thread *thread)
{
    uint64_t calls = 0;
    for (guint i = 0; i < thread->trace->len; i++)
        calls += chunk_record_count(thread->trace->pdata[i], DWELL_TRACE_SHORT_SIZE);
    return calls;
}

void trace_read(const struct recorded_thread *thread, trace_visitor *visit, void *data)
{
    /* One more than each edge's index, by its number. */
    guint count = thread->edges->len;
    g_autofree int *edges = g_new0(int, count + 1);
    for (guint i = 0; i < count; i++) {
        const struct dwell_edge *edge =
            g_array_index(thread->edges, struct recorded_edge, i).record;
        if ((edge->flags & (DWELL_EDGE_TRACED | DWELL_EDGE_MERGED)) == DWELL_EDGE_TRACED &&
            edge->number <= count)
            edges[edge->number] = (int)i + 1;
    }
    for (guint i = 0; i < thread->trace->len; i++) {
        const struct dwell_chunk *chunk = thread->trace->pdata[i];
        struct dwell_long_call call = {0};
        for (size_t at = sizeof *chunk, size;
             (size = decode((const char *)chunk + at, chunk->size - at, &call)); at += size)
            if (call.number <= count && edges[call.number])
                visit(edges[call.number] - 1, call.end_ns - call.duration_ns, call.end_ns, data);
    }
}
