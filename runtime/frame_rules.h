/* SPDX-License-Identifier: MIT
 * How to get from a function's frame to its caller's, by the modules' unwind tables. */
#ifndef DWELL_FRAME_RULES_H
#define DWELL_FRAME_RULES_H

#include <stdint.h>

enum dwell_frame_base { DWELL_BASE_UNKNOWN, DWELL_BASE_STACK, DWELL_BASE_FRAME };

/* In words. The frame ends at `size` above a register. The others are below that end; or zero for
 * a value that is still in its register. */
struct dwell_frame_rule {
    uint64_t base : 2; /* enum dwell_frame_base */
    uint64_t size : 20;
    uint64_t return_address : 20;
    uint64_t frame_pointer : 20;
};

/* For the instruction at `address`. Safe in any thread and in a signal handler. */
struct dwell_frame_rule dwell_frame_rules_find(uintptr_t address);

#endif
