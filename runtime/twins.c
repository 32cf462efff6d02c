/* SPDX-License-Identifier: MIT */
#include "twins.h"

#include "memory.h"

uintptr_t dwell_twin_cache[UINT16_MAX + 1];
static bool has_cached;

void dwell_twins_add(uintptr_t site)
{
    struct dwell_entry *entry = dwell_table_first(&dwell_self.edges, site);
    if (!entry && (entry = dwell_memory_take(sizeof *entry))) {
        entry->key = site;
        dwell_table_insert(&dwell_self.edges, entry);
    }
    if (entry)
        entry->variant = dwell_unloaded.count;
    /* A module that is being unloaded still runs after it has been forgotten. */
    if (!dwell_twin_cache[(uint16_t)site] && !dwell_modules_need_tag(site)) {
        has_cached = true;
        dwell_twin_cache[(uint16_t)site] = site;
    }
}

/* Pages that were never written stay so. */
void dwell_twins_forget(void)
{
    for (size_t i = 0; has_cached && i < dwell_count_of(dwell_twin_cache); i++)
        if (dwell_twin_cache[i])
            dwell_twin_cache[i] = 0;
}
