/* SPDX-License-Identifier: MIT
 * Finds what a thread keeps for the regions of one name. */
#ifndef DWELL_RECORDS_H
#define DWELL_RECORDS_H

#include "regions/regions.h"

/* Fortran's names have a length. C's have DWELL_UP_TO_NUL, and end there. */
struct dwell_name {
    const char *text;
    size_t length;
};

#define DWELL_UP_TO_NUL SIZE_MAX

/* Makes it if need be, and the thread's regions too. Null without memory. `code` is the caller's.
 */
struct dwell_region *dwell_records_search(struct dwell_pass *pass, struct dwell_name name,
                                          uintptr_t code);

DWELL_INLINE bool dwell_records_match(const struct dwell_region *region, struct dwell_name name)
{
    const char *own = region->record->name;
    size_t i = 0;
    for (; own[i]; i++)
        if (i == name.length || own[i] != name.text[i])
            return false;
    return i == name.length || !name.text[i];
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
