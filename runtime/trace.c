/* SPDX-License-Identifier: MIT */
#include "trace.h"

#include "chosen.h"
#include "output.h"
#include "settings.h"
#include "system.h"
#include "text.h"

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 1024 * 1024, POPULATE_WRITE = 23 };

void dwell_trace_consider(struct dwell_trace *trace, struct dwell_edge *edge)
{
    const char *patterns = dwell_settings.trace;
    if (!*patterns ||
        !((edge->parent->flags & DWELL_EDGE_TRACED) || dwell_text_equal(patterns, "1") ||
          dwell_chosen_contains(edge->module, DWELL_FUNCTION_ADDRESS(edge->function))))
        return;
    edge->number = ++trace->edges;
    edge->flags |= DWELL_EDGE_TRACED;
    dwell_output_note(DWELL_HEADER_TRACE_MATCHED);
}

static bool start_chunk(struct dwell_trace *trace, struct dwell_thread_record *thread)
{
    if (trace->chunk_size < LARGEST_CHUNK)
        trace->chunk_size = trace->chunk_size ? 2 * trace->chunk_size : FIRST_CHUNK;
    size_t size = trace->chunk_size - sizeof(struct dwell_chunk);
    /* Without a file, the trace would only fill the program's memory. */
    char *bytes = dwell_header->losses & DWELL_LOSS_DISK
                      ? NULL
                      : dwell_output_chunk(DWELL_CHUNK_TRACE, thread, size);
    if (!bytes)
        return false;
    /* One call for all its pages costs less than a fault for each. */
    uintptr_t skew = (uintptr_t)bytes % dwell_settings.page_size;
    dwell_syscall(SYS_madvise, bytes - skew, size + skew, POPULATE_WRITE);
    trace->next = bytes;
    trace->end = bytes + size - sizeof(struct dwell_long_call);
    return true;
}

void dwell_trace_add_long(struct dwell_trace *trace, struct dwell_thread_record *thread,
                          uint32_t number, uint64_t end_ns, uint64_t duration_ns)
{
    if (trace->next >= trace->end && !start_chunk(trace, thread))
        return;
    struct dwell_long_call *call = (struct dwell_long_call *)trace->next;
    call->number = htole32(number);
    call->end_ns = htole64(end_ns);
    call->duration_ns = htole64(duration_ns);
    dwell_barrier();
    call->mark = htole32(DWELL_TRACE_LONG_MARK);
    trace->next += sizeof *call;
    trace->last_ns = end_ns;
}
