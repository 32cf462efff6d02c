/* SPDX-License-Identifier: MIT
 *
 * Which calls are timed. An edge starts timed and is judged after each batch of calls. If they
 * were so short that reading the clock is a large part of them, it is only counted from then on. */
#ifndef DWELL_TIMING_H
#define DWELL_TIMING_H

#include "tree.h"

enum {
    DWELL_BATCH_CALLS = 24,
    /* A call is short if its pool gets less than the first, and it lasts less than the second. A
     * recursive call lasts as long as all that it leads to, so only the first applies. */
    DWELL_SHORT_POOL_NS = 4000,
    DWELL_SHORT_SPAN_NS = 30000,
    DWELL_WAIT_NS_PER_TIMED_CALL = 100,
};

DWELL_INLINE uint32_t dwell_timing_saturate(uint64_t ns)
{
    return ns < UINT32_MAX ? (uint32_t)ns : UINT32_MAX;
}

/* Returns whether a new edge starts timed. */
DWELL_INLINE bool dwell_timing_init(struct dwell_thread *thread, struct dwell_edge *edge)
{
    edge->batch_left = DWELL_COLD_CALLS + DWELL_BATCH_CALLS;
    if (!(thread->record->flags & DWELL_THREAD_CALIBRATION))
        dwell_trace_consider(&thread->trace, edge);
    return !(edge->flags & DWELL_EDGE_PAUSED) &&
           (edge->hook != DWELL_HOOK_TINY || (edge->flags & DWELL_EDGE_TRACED));
}

/* Only the clock tells a parallel library's time from that of the tasks which it runs. */
DWELL_INLINE bool dwell_timing_batch_was_short(const struct dwell_edge *edge)
{
    return edge->hook < DWELL_HOOK_EXCHANGE && edge->parent->hook != DWELL_HOOK_EXCHANGE &&
           (uint32_t)edge->pool_ns - edge->batch_ns < DWELL_BATCH_CALLS * DWELL_SHORT_POOL_NS &&
           (edge->batch_span_ns < DWELL_BATCH_CALLS * DWELL_SHORT_SPAN_NS ||
            (edge->node->flags & DWELL_EDGE_RECURSIVE));
}

/* Whether the call that is being made along a timed edge is timed too. */
DWELL_INLINE bool dwell_timing_begin_call(struct dwell_edge *edge)
{
    if (edge->flags & DWELL_EDGE_TRACED) {
        dwell_arch_increment(&edge->timed_calls);
        return true;
    }
    if (!edge->batch_left) {
        if (dwell_timing_batch_was_short(edge)) {
            edge->entry.variant &= ~(uint64_t)DWELL_VARIANT_TIMED;
            return false;
        }
        edge->batch_left = DWELL_BATCH_CALLS;
    }
    if (edge->batch_left-- == DWELL_BATCH_CALLS) {
        edge->batch_ns = (uint32_t)edge->pool_ns;
        edge->batch_span_ns = 0;
    }
    if (edge->timed_calls == DWELL_COLD_CALLS)
        edge->cold_ns = dwell_timing_saturate(edge->pool_ns);
    dwell_arch_increment(&edge->timed_calls);
    return true;
}

DWELL_INLINE void dwell_timing_end_call(struct dwell_edge *edge, uint64_t span_ns)
{
    edge->batch_span_ns = dwell_timing_saturate(edge->batch_span_ns + span_ns);
}

/* Ticks miss most short waits, so an edge that has waited is timed again, for as many calls as
 * cost less than the wait did. */
DWELL_INLINE void dwell_timing_note_wait(struct dwell_edge *edge, uint64_t wait_ns)
{
    if (!edge->parent ||
        (edge->flags & (DWELL_EDGE_MERGED | DWELL_EDGE_TRACED | DWELL_EDGE_PAUSED)))
        return;
    uint64_t calls = DWELL_BATCH_CALLS + wait_ns / DWELL_WAIT_NS_PER_TIMED_CALL;
    if (calls > edge->batch_left)
        edge->batch_left = calls < UINT16_MAX ? (uint16_t)calls : UINT16_MAX;
    edge->entry.variant |= DWELL_VARIANT_TIMED;
    dwell_slots_forget(edge);
}

#endif
