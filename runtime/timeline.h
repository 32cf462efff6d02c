/* SPDX-License-Identifier: MIT
 *
 * Keeps a process's longest calls and waits. Each thread fills chunks of its own. When all threads
 * together hold twice the cap, the least length is raised so that the cap is met, and threads then
 * write over their own events that are shorter. Nothing moves, so the file stays valid.
 *
 * Callers must hold the ledger. */
#ifndef DWELL_TIMELINE_H
#define DWELL_TIMELINE_H

#include <stddef.h>

#include "dwell_recording.h"

struct dwell_thread;

struct dwell_timeline {
    struct dwell_chunk *first;
    struct dwell_chunk *current; /* the search for a free record goes round the chunks */
    size_t next;
    size_t capacity;
    size_t taken; /* in this round */
    struct dwell_chunk *durations_chunk;
};

/* Forgets the events of a parent process. */
void dwell_timeline_reset(void);

/* Returns its record, which stays this event's while it is long enough; null if it is not kept. */
struct dwell_event *dwell_timeline_add(struct dwell_thread *thread, struct dwell_event event);

/* Adds a timed call, and counts its duration, with what it ran before it was last suspended. */
void dwell_timeline_add_call(struct dwell_thread *thread, struct dwell_edge *edge,
                             uint64_t start_ns, uint64_t end_ns, uint64_t earlier_ns);

#endif
