/* SPDX-License-Identifier: MIT */
#include "timeline.h"

#include "lock.h"
#include "output.h"
#include "settings.h"
#include "thread.h"

enum { FIRST_EVENTS = 6, MOST_EVENTS_IN_CHUNK = 4096, BUCKETS = 512 };

static struct dwell_chunk *all_chunks;
static uint64_t added_since_trim; /* counted a chunk or a round at a time */

void dwell_timeline_reset(void)
{
    all_chunks = NULL;
    added_since_trim = 0;
}

static struct dwell_event *events_of(struct dwell_chunk *chunk)
{
    return (struct dwell_event *)(chunk + 1);
}

static size_t count_of(const struct dwell_chunk *chunk)
{
    return (chunk->size - sizeof *chunk) / sizeof(struct dwell_event);
}

static bool is_kept(const struct dwell_event *event)
{
    return event->edge && event->end_ns - event->start_ns >= dwell_header->shortest_event_ns;
}

/* Counts kept events by length: by dwell_duration_bucket if `step` is zero, or else in steps up
 * from `low`, with all longer ones in the last. */
static void count_lengths(uint32_t counts[BUCKETS], uint64_t low, uint64_t step)
{
    for (size_t i = 0; i < BUCKETS; i++)
        counts[i] = 0;
    for (struct dwell_chunk *chunk = __atomic_load_n(&all_chunks, __ATOMIC_ACQUIRE); chunk;
         chunk = chunk->next_in_process) {
        for (const struct dwell_event *event = events_of(chunk);
             event < events_of(chunk) + count_of(chunk); event++) {
            uint64_t ns = event->end_ns - event->start_ns;
            uint64_t bucket = step ? (ns - low) / step : dwell_duration_bucket(ns);
            if (is_kept(event) && ns >= low)
                counts[bucket < BUCKETS ? bucket : BUCKETS - 1]++;
        }
    }
}

/* The highest bucket that has more than the cap in it and above it; BUCKETS if there is none. */
static size_t overflowing_bucket(const uint32_t counts[BUCKETS])
{
    uint64_t sum = 0;
    for (size_t bucket = BUCKETS; bucket--;)
        if ((sum += counts[bucket]) > dwell_settings.timeline_calls)
            return bucket;
    return BUCKETS;
}

/* Raises the least length, to within a four-thousandth. Needs the lock. */
static void trim(void)
{
    static uint32_t counts[BUCKETS];
    count_lengths(counts, 0, 0);
    size_t bucket = overflowing_bucket(counts);
    if (bucket == BUCKETS)
        return;
    unsigned shift = bucket < 16 ? 0 : (unsigned)(bucket / 8 - 1);
    uint64_t low = (bucket - 8 * shift) << shift;
    uint64_t step = ((uint64_t)1 << shift) / (BUCKETS - 1) + 1;
    count_lengths(counts, low, step);
    dwell_header->shortest_event_ns = low + (overflowing_bucket(counts) % BUCKETS + 1) * step;
}

static void add_chunk(struct dwell_thread *thread)
{
    struct dwell_timeline *timeline = &thread->timeline;
    size_t count = FIRST_EVENTS + timeline->capacity;
    if (count > MOST_EVENTS_IN_CHUNK)
        count = MOST_EVENTS_IN_CHUNK;
    struct dwell_chunk *events =
        dwell_output_chunk(DWELL_CHUNK_EVENTS, thread->record, count * sizeof(struct dwell_event));
    if (!events)
        return;
    struct dwell_chunk *chunk = events - 1;
    chunk->next_in_process = __atomic_load_n(&all_chunks, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&all_chunks, &chunk->next_in_process, chunk, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    *(timeline->current ? &timeline->current->next : &timeline->first) = chunk;
    timeline->current = chunk;
    timeline->next = 0;
    timeline->capacity += count_of(chunk);
}

static size_t count_free(const struct dwell_timeline *timeline)
{
    size_t count = 0;
    for (struct dwell_chunk *chunk = timeline->first; chunk; chunk = chunk->next)
        for (size_t i = 0; i < count_of(chunk); i++)
            count += !is_kept(&events_of(chunk)[i]);
    return count;
}

/* At the end of its last chunk, a thread goes round again if that frees enough, or else grows. */
static void make_room(struct dwell_thread *thread)
{
    struct dwell_timeline *timeline = &thread->timeline;
    uint64_t added = __atomic_add_fetch(&added_since_trim, timeline->taken, __ATOMIC_RELAXED);
    timeline->taken = 0;
    if (added >= dwell_settings.timeline_calls &&
        __atomic_compare_exchange_n(&added_since_trim, &added, 0, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
        uint64_t signals = dwell_lock();
        trim();
        dwell_unlock(signals);
    }
    if (dwell_header->shortest_event_ns && count_free(timeline) > timeline->capacity / 4) {
        timeline->current = timeline->first;
        timeline->next = 0;
    } else {
        add_chunk(thread);
    }
}

/* Null at the end of the last chunk. */
static struct dwell_event *find_free(struct dwell_timeline *timeline)
{
    while (timeline->current) {
        while (timeline->next < count_of(timeline->current)) {
            struct dwell_event *event = &events_of(timeline->current)[timeline->next++];
            if (!is_kept(event))
                return event;
        }
        if (!timeline->current->next)
            break;
        timeline->current = timeline->current->next;
        timeline->next = 0;
    }
    return NULL;
}

/* Slow work here must not count as the program's. */
static bool begin_overhead(struct dwell_thread *thread)
{
    bool is_first = !thread->ledger.in_overhead;
    thread->ledger.in_overhead = true;
    return is_first;
}

struct dwell_event *dwell_timeline_add(struct dwell_thread *thread, struct dwell_event event)
{
    if (!is_kept(&event) || event.end_ns < event.start_ns)
        return NULL;
    struct dwell_event *record = find_free(&thread->timeline);
    bool ends_overhead = !record && begin_overhead(thread);
    if (!record) {
        make_room(thread);
        record = find_free(&thread->timeline);
    }
    if (record) {
        struct dwell_edge *edge = event.edge;
        record->edge = event.edge = NULL;
        dwell_barrier();
        *record = event;
        dwell_barrier();
        record->edge = edge;
        thread->timeline.taken++;
    }
    if (ends_overhead)
        dwell_ledger_end_overhead(thread);
    return record;
}

static struct dwell_durations *add_bucket(struct dwell_thread *thread, struct dwell_edge *edge,
                                          uint64_t key, uint64_t ns)
{
    struct dwell_durations *bucket = NULL;
    if (dwell_table_ensure(&thread->samples))
        bucket = dwell_output_record(&thread->timeline.durations_chunk, DWELL_CHUNK_DURATIONS,
                                     thread->record, sizeof *bucket);
    if (bucket) {
        bucket->shortest_ns = bucket->longest_ns = ns;
        dwell_barrier();
        bucket->edge = edge;
        bucket->entry.key = key;
        dwell_table_insert(&thread->samples, &bucket->entry);
    }
    return bucket;
}

void dwell_timeline_add_call(struct dwell_thread *thread, struct dwell_edge *edge,
                             uint64_t start_ns, uint64_t end_ns, uint64_t earlier_ns)
{
    uint64_t ns = earlier_ns + (end_ns > start_ns ? end_ns - start_ns : 0);
    /* A team's wrapper and its body's own hooks may name one address. */
    uint64_t key = dwell_table_mix(edge->function * (2 * BUCKETS + 1) +
                                   2 * dwell_duration_bucket(ns) + (edge->hook == DWELL_HOOK_TEAM));
    struct dwell_durations *bucket =
        thread->samples.buckets ? (struct dwell_durations *)dwell_table_first(&thread->samples, key)
                                : NULL;
    bool ends_overhead = !bucket && begin_overhead(thread);
    if (bucket || (bucket = add_bucket(thread, edge, key, ns))) {
        bucket->count++;
        if (ns < bucket->shortest_ns)
            bucket->shortest_ns = ns;
        if (ns > bucket->longest_ns)
            bucket->longest_ns = ns;
    }
    if (ns >= dwell_header->shortest_event_ns)
        dwell_timeline_add(
            thread, (struct dwell_event){.edge = edge, .start_ns = start_ns, .end_ns = end_ns});
    if (ends_overhead)
        dwell_ledger_end_overhead(thread);
}
