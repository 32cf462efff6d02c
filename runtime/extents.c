/* SPDX-License-Identifier: MIT */
#include "extents.h"

#include "arch.h"
#include "modules.h"

/* .eh_frame_hdr, in the one encoding that linkers write. Offsets are from its start. */
struct table {
    uint8_t version, frames_encoding, count_encoding, rows_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function;
        int32_t description;
    } rows[];
};

/* The start of an entry of .eh_frame, as compilers write it outside the large code model. */
struct description {
    uint32_t length, common;
    int32_t start; /* from this member */
    uint32_t size;
};

static bool is_usual(const struct table *table)
{
    enum { UDATA4 = 0x03, PCREL_SDATA4 = 0x1b, DATAREL_SDATA4 = 0x3b };
    return table->version == 1 && table->frames_encoding == PCREL_SDATA4 &&
           table->count_encoding == UDATA4 && table->rows_encoding == DATAREL_SDATA4;
}

static uintptr_t displaced(const void *base, int32_t offset)
{
    return (uintptr_t)base + (uintptr_t)(intptr_t)offset;
}

struct dwell_extent dwell_extents_find(uint16_t module, uintptr_t address)
{
    const struct table *table =
        dwell_modules_contains(module, address) ? dwell_modules_unwind_table(module) : NULL;
    if (!table || !is_usual(table) || !table->count)
        return (struct dwell_extent){0};
    uint32_t low = 0;
    for (uint32_t count = table->count; count > 1; count -= count / 2)
        if (displaced(table, table->rows[low + count / 2].function) <= address)
            low += count / 2;
    const struct description *description =
        (const struct description *)displaced(table, table->rows[low].description);
    struct dwell_extent extent = {displaced(table, table->rows[low].function), description->size,
                                  &description->length};
    bool is_found = displaced(&description->start, description->start) == extent.start &&
                    dwell_extent_contains(extent, address);
    return is_found ? extent : (struct dwell_extent){0};
}

bool dwell_extents_are_one(uint16_t module, uintptr_t site, uintptr_t code)
{
    if (!dwell_modules_contains(module, code))
        return false;
    struct dwell_extent extent = dwell_extents_find(module, site);
    return extent.size ? dwell_extent_contains(extent, code)
                       : dwell_arch_has_no_prologue(site, code);
}
