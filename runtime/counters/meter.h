/* SPDX-License-Identifier: MIT
 * One perf event of one thread. Safe in a signal handler. */
#ifndef DWELL_METER_H
#define DWELL_METER_H

#include <stdbool.h>
#include <stddef.h>

#include "dwell_perf.h"

struct dwell_meter {
    const struct dwell_perf_event *event; /* null if it is not open */
    long file;
    uint64_t id;
    const volatile struct perf_event_mmap_page *page; /* or null */
    size_t ring_size;                                 /* of the samples that follow the page */
    uint64_t head;                                    /* of those, at the last reading */
    struct dwell_reading last;
};

/* What has happened since the last reading. */
struct dwell_advance {
    struct dwell_reading reading;
    uint64_t first_sample; /* of those that are still there */
    uint64_t samples;
    uint64_t weight; /* the events that each stands for */
};

bool dwell_meter_open(struct dwell_meter *meter, const struct dwell_perf_event *event);

/* A forked child has no mappings of its parent's events. */
void dwell_meter_close(struct dwell_meter *meter, bool is_inherited);

/* False if the program has closed its descriptor. */
bool dwell_meter_read(struct dwell_meter *meter, struct dwell_advance *advance);

/* Where a sample fell; zero if that was not in the program. */
uintptr_t dwell_meter_address(const struct dwell_meter *meter, uint64_t sample);

#endif
