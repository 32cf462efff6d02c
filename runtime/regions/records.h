/* SPDX-License-Identifier: MIT
 * Finds what a thread keeps for the regions of one name. */
#ifndef DWELL_RECORDS_H
#define DWELL_RECORDS_H

#include "regions/regions.h"

/* Makes it if need be, and the thread's regions too. Null without memory. `code` is the caller's.
 */
struct dwell_region *dwell_records_search(struct dwell_pass *pass, struct dwell_name name,
                                          uintptr_t code);

/* The same for one of a parent process. Its time must count as overhead. */
struct dwell_region *dwell_records_inherit(struct dwell_thread *thread,
                                           const struct dwell_region *parents);

/* Compares by words where that stays inside the page that the name starts in. */
DWELL_INLINE bool dwell_records_match(const struct dwell_region *region, struct dwell_name name)
{
    typedef uint64_t word __attribute__((aligned(1), may_alias));
    const char *own = region->record->name;
    size_t size = region->length + (name.length == DWELL_UP_TO_NUL);
    if (name.length != DWELL_UP_TO_NUL && name.length != size)
        return false;
    if (size < sizeof(word) ||
        (uintptr_t)name.text % DWELL_SMALLEST_PAGE + size > DWELL_SMALLEST_PAGE) {
        for (size_t i = 0; i < size; i++)
            if (own[i] != name.text[i])
                return false;
        return true;
    }
    size_t last = size - sizeof(word);
    for (size_t i = 0; i < last; i += sizeof(word))
        if (*(const word *)&own[i] != *(const word *)&name.text[i])
            return false;
    return *(const word *)&own[last] == *(const word *)&name.text[last];
}

DWELL_INLINE struct dwell_region **dwell_records_recent(struct dwell_regions *regions,
                                                        struct dwell_name name)
{
    return &regions->recent[(uintptr_t)name.text % dwell_count_of(regions->recent)];
}

/* Null unless the name was at this address before. */
DWELL_INLINE struct dwell_region *dwell_records_recall(struct dwell_regions *regions,
                                                       struct dwell_name name)
{
    struct dwell_region *region = regions ? *dwell_records_recent(regions, name) : NULL;
    return region && dwell_records_match(region, name) ? region : NULL;
}

#endif
