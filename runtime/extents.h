/* SPDX-License-Identifier: MIT
 * Where functions start and end, by the table that unwinders search. */
#ifndef DWELL_EXTENTS_H
#define DWELL_EXTENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "compiler.h"

struct dwell_extent {
    uintptr_t start;
    uintptr_t size;
    const uint32_t *description; /* its entry in .eh_frame */
};

/* The function of a loaded module that has code at `address`; empty if that is not known. */
struct dwell_extent dwell_extents_find(uint16_t module, uintptr_t address);

/* Whether `code` is known to be in the function whose entry hook is at `site`. */
bool dwell_extents_are_one(uint16_t module, uintptr_t site, uintptr_t code);

DWELL_INLINE bool dwell_extent_contains(struct dwell_extent extent, uintptr_t address)
{
    return address - extent.start < extent.size;
}

#endif
