/* SPDX-License-Identifier: MIT
 *
 * Finds the rare long calls of untimed functions, for the timeline. A call is long if it has
 * waited, or if two samples find it open with its edge's count unchanged. */
#ifndef DWELL_LINGERING_H
#define DWELL_LINGERING_H

#include "dwell_recording.h"

struct dwell_thread;

enum { DWELL_MOST_LINGERING = 8 };

struct dwell_lingering {
    struct dwell_sighting {
        struct dwell_edge *edge;
        uint64_t calls;
        uint64_t start_ns;
        struct dwell_event *event;
    } seen[DWELL_MOST_LINGERING];
};

/* The ledger has just charged `interval_ns`, which ended with `wait_ns` of waiting. `address` is
 * where a sample fell, or zero. */
void dwell_lingering_observe(struct dwell_thread *thread, struct dwell_frame *frame,
                             uintptr_t address, uint64_t interval_ns, uint64_t wait_ns);

#endif
