/* SPDX-License-Identifier: MIT */
#include "counters/counters.h"

#include "counters/meter.h"
#include "memory.h"
#include "modules.h"
#include "output.h"
#include "regions/regions.h"
#include "settings.h"
#include "system.h"
#include "thread.h"

struct dwell_counters {
    struct dwell_pooled pooled;
    struct dwell_chunk *chunk;
    struct dwell_meter meters[]; /* by event */
};

static struct dwell_pool pool;

static void close_meters(struct dwell_counters *counters, bool is_inherited)
{
    for (size_t i = 0; i < dwell_settings.event_count; i++)
        dwell_meter_close(&counters->meters[i], is_inherited);
}

static void list_events(void)
{
    size_t size = dwell_settings.event_count * sizeof(struct dwell_perf_event);
    char *bytes = dwell_output_chunk(DWELL_CHUNK_PERF_EVENTS, NULL, size);
    for (size_t i = 0; bytes && i < size; i++)
        bytes[i] = ((const char *)dwell_settings.events)[i];
}

void dwell_counters_reset(void)
{
    for (struct dwell_pooled *entry = dwell_pool_first(&pool); entry; entry = entry->next)
        close_meters((struct dwell_counters *)entry, true);
    pool = (struct dwell_pool){0};
    if (dwell_settings.event_count)
        list_events();
}

static struct dwell_counters *take_counters(void)
{
    return dwell_pool_obtain(&pool,
                             offsetof(struct dwell_counters, meters[dwell_settings.event_count]));
}

static struct dwell_count *add_count(struct dwell_thread *thread, uint64_t key,
                                     const struct dwell_count *like)
{
    struct dwell_count *count = dwell_output_record(&thread->counters->chunk, DWELL_CHUNK_COUNTS,
                                                    thread->record, sizeof *count);
    if (!count)
        return NULL;
    count->region = like->region;
    count->address = like->address;
    count->module = like->module;
    count->event = like->event;
    dwell_barrier();
    count->edge = like->edge;
    count->entry.key = key;
    dwell_table_insert(&thread->samples, &count->entry);
    return count;
}

/* Null without memory. */
DWELL_INLINE struct dwell_count *count_for(struct dwell_thread *thread, size_t event,
                                           struct dwell_edge *edge, uint64_t region,
                                           uintptr_t address)
{
    uint16_t module = address ? dwell_modules_identify(address) : 0;
    uint64_t key = dwell_table_mix(dwell_table_mix((uintptr_t)edge + event + 1) + region + module);
    key = dwell_table_mix(key + address);
    struct dwell_count *count = (struct dwell_count *)dwell_table_first(&thread->samples, key);
    if (dwell_likely(count))
        return count;
    struct dwell_count like;
    like.edge = edge;
    like.region = region;
    like.address = address;
    like.module = module;
    like.event = (uint32_t)event;
    return add_count(thread, key, &like);
}

DWELL_INLINE void add_reading(struct dwell_count *count, struct dwell_reading more)
{
    if (!count)
        return;
    count->reading.count += more.count;
    count->reading.enabled_ns += more.enabled_ns;
    count->reading.running_ns += more.running_ns;
}

/* The root's record shows that an event was open, even if it counts nothing. */
void dwell_counters_start(struct dwell_thread *thread)
{
    if (!dwell_settings.event_count)
        return;
    if (!dwell_table_ensure(&thread->samples) || !(thread->counters = take_counters())) {
        dwell_output_note_loss(DWELL_LOSS_COUNTERS);
        return;
    }
    thread->counters->chunk = NULL;
    for (size_t i = 0; i < dwell_settings.event_count; i++) {
        struct dwell_meter *meter = &thread->counters->meters[i];
        *meter = (struct dwell_meter){0};
        if (dwell_meter_open(meter, &dwell_settings.events[i]))
            count_for(thread, i, thread->record->root, 0, 0);
        else
            dwell_output_note_loss(DWELL_LOSS_COUNTERS);
    }
    dwell_counters_skip(thread);
}

void dwell_counters_stop(struct dwell_thread *thread)
{
    struct dwell_counters *counters = thread->counters;
    if (!counters)
        return;
    thread->counters = NULL;
    dwell_barrier();
    close_meters(counters, false);
    dwell_pool_give_back(&pool, &counters->pooled);
}

DWELL_INLINE void charge_event(struct dwell_thread *thread, size_t event,
                               const struct dwell_advance *advance)
{
    struct dwell_thread_record *record = thread->record;
    add_reading(count_for(thread, event, record->owner, 0, 0), advance->reading);
    const struct dwell_regions *regions = thread->regions;
    for (size_t i = 0; regions && i < regions->count; i++)
        if (regions->open[i].is_outermost)
            add_reading(
                count_for(thread, event, record->root, regions->open[i].region->record->id, 0),
                advance->reading);
    const struct dwell_meter *meter = &thread->counters->meters[event];
    for (uint64_t i = 0; i < advance->samples; i++) {
        uintptr_t address = dwell_meter_address(meter, advance->first_sample + i);
        if (address)
            add_reading(count_for(thread, event, record->owner, 0, address),
                        (struct dwell_reading){.count = advance->weight});
    }
}

DWELL_INLINE void read_meters(struct dwell_thread *thread, bool charges)
{
    bool has_worked = false;
    for (size_t i = 0; i < dwell_settings.event_count; i++) {
        struct dwell_meter *meter = &thread->counters->meters[i];
        struct dwell_advance advance;
        if (!meter->event)
            continue;
        if (!dwell_meter_read(meter, &advance)) {
            dwell_meter_close(meter, false);
            dwell_output_note_loss(DWELL_LOSS_COUNTERS);
        } else if (advance.reading.count || advance.reading.enabled_ns) {
            has_worked = true;
            if (charges)
                charge_event(thread, i, &advance);
        }
    }
    if (has_worked)
        dwell_ledger_charge_unchecked(&thread->ledger, thread->record, &thread->record->overhead_ns,
                                      DWELL_CHECK_PERIOD_NS);
}

DWELL_HOOK_CODE void dwell_counters_charge(struct dwell_thread *thread)
{
    read_meters(thread, !dwell_is_paused());
}

DWELL_HOOK_CODE void dwell_counters_skip(struct dwell_thread *thread)
{
    read_meters(thread, false);
}

void dwell_counters_forget_region(struct dwell_thread *thread, uint64_t id)
{
    for (size_t i = 0; i < dwell_settings.event_count; i++) {
        struct dwell_count *count = count_for(thread, i, thread->record->root, id, 0);
        if (count)
            count->reading = (struct dwell_reading){0};
    }
}
