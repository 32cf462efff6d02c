/* SPDX-License-Identifier: MIT
 * How `dwell run` tells the runtime what to count, and how both ask the kernel for it. */
#ifndef DWELL_PERF_H
#define DWELL_PERF_H

#include <linux/perf_event.h>

#include "dwell_recording.h"

/* Events, with commas between them. Each is these numbers in hexadecimal, each followed by a
 * colon, and then the name of its counter. */
#define DWELL_PERF_VARIABLE "DWELL_PERF_EVENTS"
#define DWELL_PERF_NUMBERS(event)                                                               \
    {                                                                                           \
        &(event)->weight, &(event)->type, &(event)->config, &(event)->config1, &(event)->flags, \
            &(event)->period                                                                    \
    }

/* Fills in zeroed attributes, for an event that counts and takes no samples. */
static inline void dwell_perf_describe(const struct dwell_perf_event *event,
                                       struct perf_event_attr *attributes)
{
    attributes->size = sizeof *attributes;
    attributes->type = (uint32_t)event->type;
    attributes->config = event->config;
    attributes->config1 = event->config1;
    attributes->exclude_user = !!(event->flags & DWELL_PERF_NO_USER);
    attributes->exclude_kernel = !!(event->flags & DWELL_PERF_NO_KERNEL);
    attributes->exclude_hv = 1;
    attributes->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
}

#endif
