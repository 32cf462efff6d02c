/* SPDX-License-Identifier: MIT */
#include "table.h"

#include "memory.h"
#include "system.h"

enum { FIRST_BUCKETS = 64, GROWTH = 4, BUCKETS_PER_ENTRY = 2 };

struct dwell_entry dwell_table_end = {.variant = UINT64_MAX};

static size_t bucket_count(const struct dwell_table *table)
{
    return table->mask / sizeof(struct dwell_entry *) + 1;
}

static bool allocate(struct dwell_table *table, size_t count)
{
    struct dwell_entry **buckets = dwell_memory_take(count * sizeof(struct dwell_entry *));
    if (!buckets)
        return false;
    for (size_t i = 0; i < count; i++)
        buckets[i] = &dwell_table_end;
    table->buckets = (char *)buckets;
    table->mask = (count - 1) * sizeof(struct dwell_entry *);
    return true;
}

static void link_entry(struct dwell_table *table, struct dwell_entry *entry)
{
    struct dwell_entry **bucket = dwell_table_bucket(table, entry->key);
    entry->next = *bucket;
    dwell_barrier();
    *bucket = entry;
}

/* The old buckets stay mapped, since an interrupted hook may be about to read one. */
static void grow(struct dwell_table *table)
{
    uint64_t signals = dwell_signals_block();
    struct dwell_entry **old = (struct dwell_entry **)table->buckets;
    size_t old_count = bucket_count(table);
    if (allocate(table, old_count * GROWTH)) {
        for (size_t i = 0; i < old_count; i++) {
            for (struct dwell_entry *entry = old[i], *next; entry != &dwell_table_end;
                 entry = next) {
                next = entry->next;
                link_entry(table, entry);
            }
        }
    } else {
        table->count /= 2;
    }
    dwell_signals_restore(signals);
}

bool dwell_table_init(struct dwell_table *table)
{
    table->count = 0;
    return allocate(table, FIRST_BUCKETS);
}

void dwell_table_insert(struct dwell_table *table, struct dwell_entry *entry)
{
    if (++table->count * BUCKETS_PER_ENTRY > bucket_count(table))
        grow(table);
    link_entry(table, entry);
}
