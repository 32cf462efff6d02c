#include "analysis/latency.h"

#include <math.h>

static int compare_durations(gconstpointer a, gconstpointer b)
{
    const struct durations *first = a, *second = b;
    if (first->function != second->function)
        return first->function - second->function;
    return (first->shortest_ns > second->shortest_ns) - (first->shortest_ns < second->shortest_ns);
}

/* By the nearest rank, with the calls of a bucket spread evenly over it. */
static int64_t percentile(const struct durations *bucket, const struct durations *end,
                          int64_t calls, double part)
{
    double rank = ceil((double)calls * part);
    for (; bucket + 1 < end && rank > (double)bucket->count; bucket++)
        rank -= (double)bucket->count;
    double place = bucket->count > 1 ? fmin((rank - 1) / (double)(bucket->count - 1), 1) : 0;
    return bucket->shortest_ns +
           llround(place * fmin((double)MAX(bucket->longest_ns - bucket->shortest_ns, 0), 0x1p56));
}

static struct latency latency_of(const struct durations *first, const struct durations *end)
{
    struct latency latency = {.min_ns = first->shortest_ns};
    for (const struct durations *bucket = first; bucket < end; bucket++) {
        calls_add(&latency.timed_calls, bucket->count);
        latency.max_ns = MAX(latency.max_ns, bucket->longest_ns);
    }
    latency.median_ns = percentile(first, end, latency.timed_calls, 0.5);
    latency.p99_ns = percentile(first, end, latency.timed_calls, 0.99);
    return latency;
}

void latency_compute(Profile *profile)
{
    for (int i = 0; i < profile_count(profile, functions); i++)
        profile_function(profile, i)->latency =
            (struct latency){0, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    g_array_sort(profile->durations, compare_durations);
    for (int first = 0, end = 0; first < profile_count(profile, durations); first = end) {
        const struct durations *buckets = profile_durations(profile, first);
        while (end < profile_count(profile, durations) &&
               profile_durations(profile, end)->function == buckets->function)
            end++;
        profile_function(profile, buckets->function)->latency =
            latency_of(buckets, buckets + (end - first));
    }
}
