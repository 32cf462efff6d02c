/* SPDX-License-Identifier: MIT */
#include "samples.h"

#include "merged.h"
#include "modules.h"
#include "output.h"

static struct dwell_sample *record_for(struct dwell_thread *thread, struct dwell_edge *edge,
                                       struct dwell_edge *base, uintptr_t address,
                                       enum dwell_wait_kind kind)
{
    if (!dwell_table_ensure(&thread->samples))
        return NULL;
    struct dwell_edge *owner = thread->record->owner;
    uint64_t lock = kind == DWELL_WAIT_LOCK ? thread->record->awaited_lock : 0;
    uint16_t module = address ? dwell_modules_identify(address) : 0;
    uint64_t key = dwell_table_mix(lock + kind + (uint64_t)module * DWELL_WAIT_KINDS) + address;
    const struct dwell_edge *parts[] = {edge, base, owner};
    for (size_t i = 0; i < dwell_count_of(parts); i++)
        key = dwell_table_mix(key) + (uintptr_t)parts[i];
    key = dwell_table_mix(key);
    struct dwell_sample *sample = (struct dwell_sample *)dwell_table_first(&thread->samples, key);
    if (sample)
        return sample;
    sample = dwell_output_record(&thread->sample_chunk, DWELL_CHUNK_SAMPLES, thread->record,
                                 sizeof *sample);
    if (!sample)
        return NULL;
    sample->base = base;
    sample->owner = owner;
    sample->address = address;
    sample->lock = lock;
    sample->wait_kind = kind;
    sample->module = module;
    dwell_barrier();
    sample->edge = edge;
    sample->entry.key = key;
    dwell_table_insert(&thread->samples, &sample->entry);
    return sample;
}

void dwell_samples_add(struct dwell_thread *thread, struct dwell_frame *frame, uintptr_t address,
                       uint64_t cpu_ns)
{
    struct dwell_edge *root = thread->record->root, *edge = frame->edge ? frame->edge : root;
    struct dwell_edge *base = address ? dwell_merged_charge(thread, frame, cpu_ns, 0) : root;
    struct dwell_sample *sample = record_for(thread, edge, base, address, DWELL_WAIT_NONE);
    if (sample) {
        sample->cpu_ns += cpu_ns;
        sample->count++;
    }
}

struct dwell_edge *dwell_samples_add_wait(struct dwell_thread *thread, struct dwell_frame *frame,
                                          uintptr_t address, enum dwell_wait_kind kind,
                                          uint64_t wait_ns)
{
    struct dwell_edge *base = dwell_merged_charge(thread, frame, 0, wait_ns);
    struct dwell_sample *sample = record_for(thread, frame->edge, base, address, kind);
    if (sample) {
        sample->wait_ns += wait_ns;
        sample->count++;
    }
    return base;
}
