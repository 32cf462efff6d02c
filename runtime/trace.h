/* SPDX-License-Identifier: MIT
 * Keeps every call of the traced edges, in the form that dwell_recording.h describes. */
#ifndef DWELL_TRACE_H
#define DWELL_TRACE_H

#include <endian.h>
#include <stddef.h>

#include "compiler.h"
#include "dwell_recording.h"

struct dwell_trace {
    char *next;
    char *end; /* a short call may start before this */
    uint64_t last_ns;
    size_t chunk_size;
    uint32_t edges;
};

/* Marks a new edge as traced if its function or its caller is. */
void dwell_trace_consider(struct dwell_trace *trace, struct dwell_edge *edge);

void dwell_trace_add_long(struct dwell_trace *trace, struct dwell_thread_record *thread,
                          uint32_t number, uint64_t end_ns, uint64_t duration_ns);

/* The caller must hold the ledger. */
DWELL_INLINE void dwell_trace_add(struct dwell_trace *trace, struct dwell_thread_record *thread,
                                  const struct dwell_edge *edge, uint64_t start_ns, uint64_t end_ns)
{
    typedef uint64_t unaligned __attribute__((aligned(1), may_alias));
    uint64_t advance = end_ns - trace->last_ns, duration = end_ns - start_ns, number = edge->number;
    if (dwell_unlikely(trace->next >= trace->end || number >= DWELL_TRACE_LONG_MARK ||
                       advance >> DWELL_TRACE_ADVANCE_BITS ||
                       duration >> DWELL_TRACE_DURATION_BITS)) {
        dwell_trace_add_long(trace, thread, edge->number, end_ns, end_ns > start_ns ? duration : 0);
        return;
    }
    *(unaligned *)trace->next = htole64(number | (advance | duration << DWELL_TRACE_ADVANCE_BITS)
                                                     << DWELL_TRACE_NUMBER_BITS);
    trace->next += DWELL_TRACE_SHORT_SIZE;
    trace->last_ns = end_ns;
}

#endif
