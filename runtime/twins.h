/* SPDX-License-Identifier: MIT
 *
 * With -finstrument-functions -pg, a function calls mcount and then its other hook, which leaves
 * mcount nothing to do. The sites of such calls are twins. */
#ifndef DWELL_TWINS_H
#define DWELL_TWINS_H

#include "modules.h"
#include "thread.h"

/* Most twins of all threads, by their lowest 16 bits. */
extern uintptr_t dwell_twin_cache[UINT16_MAX + 1] __attribute__((visibility("hidden")));

void dwell_twins_add(uintptr_t site);

/* For when a module is unloaded, since another may come to the same address. */
void dwell_twins_forget(void);

/* The thread must be being recorded. */
DWELL_INLINE bool dwell_twins_contain(uintptr_t site)
{
    const struct dwell_entry *entry = dwell_table_first(&dwell_self.edges, site);
    return entry && entry->variant == dwell_unloaded.count;
}

#endif
