/* SPDX-License-Identifier: MIT */
#include "regions/records.h"

#include "memory.h"
#include "modules.h"
#include "output.h"
#include "pass.h"
#include "text.h"

static const struct dwell_name others = {"[other regions]", sizeof "[other regions]" - 1};

static uint64_t id_of(struct dwell_name name)
{
    return DWELL_FUNCTION_ADDRESS(dwell_text_hash(1, name.text, name.length)) | 1;
}

static struct dwell_region *find(const struct dwell_thread *thread, uint64_t id)
{
    return (struct dwell_region *)dwell_table_first(&thread->samples, dwell_table_mix(id));
}

static struct dwell_region *create(struct dwell_thread *thread, struct dwell_name name, uint64_t id,
                                   uintptr_t code)
{
    size_t kept = name.length < DWELL_LONGEST_REGION_NAME ? name.length : DWELL_LONGEST_REGION_NAME;
    struct dwell_region *region = dwell_memory_take(sizeof *region);
    struct dwell_region_record *record =
        region ? dwell_output_chunk(DWELL_CHUNK_REGION, thread->record, sizeof *record + kept + 1)
               : NULL;
    if (!record)
        return NULL;
    for (size_t i = 0; i < kept; i++)
        record->name[i] = name.text[i];
    record->module = code ? dwell_modules_identify_hooked(code) : 0;
    dwell_barrier();
    record->id = id;
    region->record = record;
    region->length = name.length;
    region->entry.key = dwell_table_mix(record->id);
    dwell_table_insert(&thread->samples, &region->entry);
    thread->regions->names++;
    return region;
}

/* A sample may make a search miss, but none disturbs one that counts as overhead. */
static struct dwell_region *obtain(struct dwell_thread *thread, struct dwell_name name, uint64_t id,
                                   uintptr_t code)
{
    if (!dwell_table_ensure(&thread->samples) ||
        !(thread->regions || (thread->regions = dwell_memory_take(sizeof *thread->regions))))
        return NULL;
    struct dwell_region *region = find(thread, id);
    return region ? region : create(thread, name, id, code);
}

struct dwell_region *dwell_records_inherit(struct dwell_thread *thread,
                                           const struct dwell_region *parents)
{
    struct dwell_region *region =
        obtain(thread, (struct dwell_name){parents->record->name, parents->length},
               parents->record->id, 0);
    if (region)
        region->record->flags |= DWELL_REGION_INHERITED;
    return region;
}

struct dwell_region *dwell_records_search(struct dwell_pass *pass, struct dwell_name name,
                                          uintptr_t code)
{
    struct dwell_thread *thread = pass->thread;
    if (name.length == DWELL_UP_TO_NUL)
        name.length = dwell_text_length(name.text);
    struct dwell_region *region = thread->regions ? find(thread, id_of(name)) : NULL;
    if (!region && thread->regions && thread->regions->names >= DWELL_MOST_REGIONS)
        region = find(thread, id_of(name = others));
    if (!region) {
        dwell_pass_begin_overhead(pass);
        region = obtain(thread, name, id_of(name), code);
        dwell_pass_end_overhead(pass);
    }
    if (!region)
        dwell_output_note_loss(DWELL_LOSS_MEMORY);
    else if (region->length <= DWELL_LONGEST_REGION_NAME)
        *dwell_records_recent(thread->regions, name) = region;
    return region;
}
