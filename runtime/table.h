/* SPDX-License-Identifier: MIT
 *
 * A chained hash table of one thread, whose entries are never removed. A signal handler may use
 * the table in the middle of any operation on it. The worst outcome is a miss or a forgotten
 * entry, so callers must tolerate duplicates. */
#ifndef DWELL_TABLE_H
#define DWELL_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "compiler.h"
#include "dwell_recording.h"

struct dwell_table {
    uintptr_t mask; /* of a bucket's offset in bytes */
    char *buckets;
    size_t count;
};

/* Ends every chain, so that no bucket is null. No key matches it. */
extern struct dwell_entry dwell_table_end __attribute__((visibility("hidden")));

bool dwell_table_init(struct dwell_table *table);
/* The same, unless that has been done. */
DWELL_INLINE bool dwell_table_ensure(struct dwell_table *table)
{
    return table->buckets || dwell_table_init(table);
}

void dwell_table_insert(struct dwell_table *table, struct dwell_entry *entry);

DWELL_INLINE struct dwell_entry **dwell_table_bucket(const struct dwell_table *table, uint64_t key)
{
    /* If the table grows between the two reads, the old mask still fits the new buckets. */
    uintptr_t offset = key & table->mask;
    dwell_barrier();
    return (struct dwell_entry **)(table->buckets + offset);
}

/* The first entry with `key` in the chain that starts at `entry`. */
DWELL_INLINE struct dwell_entry *dwell_table_search(struct dwell_entry *entry, uint64_t key)
{
    while (dwell_unlikely(entry->key != key))
        if (!(entry = entry->next))
            break;
    return entry;
}

DWELL_INLINE struct dwell_entry *dwell_table_first(const struct dwell_table *table, uint64_t key)
{
    return dwell_table_search(*dwell_table_bucket(table, key), key);
}

DWELL_INLINE struct dwell_entry *dwell_table_next(const struct dwell_entry *entry)
{
    return dwell_table_search(entry->next, entry->key);
}

/* Spreads the bits of `value` over the whole word. */
DWELL_INLINE uint64_t dwell_table_mix(uint64_t value)
{
    value *= 0x9e3779b97f4a7c15ULL;
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93ULL;
    return value ^ value >> 32;
}

#endif
