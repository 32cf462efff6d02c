/* SPDX-License-Identifier: MIT
 * Reads a hardware event without a system call, by the protocol in perf_event_open(2). */
#ifndef DWELL_PAGE_H
#define DWELL_PAGE_H

#include <linux/perf_event.h>
#include <stdbool.h>

#include "compiler.h"
#include "dwell_recording.h"

/* The time since the kernel wrote the page. */
DWELL_INLINE uint64_t dwell_page_age_ns(const volatile struct perf_event_mmap_page *page,
                                        uint64_t cycles)
{
    unsigned shift = page->time_shift;
    uint64_t factor = page->time_mult, rest = cycles & (((uint64_t)1 << shift) - 1);
    return page->time_offset + (cycles >> shift) * factor + (rest * factor >> shift);
}

/* False if only the kernel can tell. An event that has to wait for its turn has no index. */
DWELL_INLINE bool dwell_page_read(const volatile struct perf_event_mmap_page *page,
                                  uint64_t (*read_pmc)(uint32_t index),
                                  uint64_t (*read_cycles)(void), struct dwell_reading *reading)
{
    uint32_t turn;
    do {
        turn = page->lock;
        dwell_barrier();
        uint32_t index = page->index;
        *reading =
            (struct dwell_reading){(uint64_t)page->offset, page->time_enabled, page->time_running};
        if (!page->cap_user_rdpmc ||
            (!page->cap_user_time && (!index || reading->enabled_ns != reading->running_ns)))
            return false;
        uint64_t age_ns = page->cap_user_time ? dwell_page_age_ns(page, read_cycles()) : 0;
        reading->enabled_ns += age_ns;
        if (index) {
            unsigned unused_bits = 64 - page->pmc_width;
            reading->count +=
                (uint64_t)((int64_t)(read_pmc(index - 1) << unused_bits) >> unused_bits);
            reading->running_ns += age_ns;
        }
        dwell_barrier();
    } while (page->lock != turn);
    return true;
}

#endif
