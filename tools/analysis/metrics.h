/* The amounts that each call has: CPU time, waiting, and then the counters. */
#ifndef ANALYSIS_METRICS_H
#define ANALYSIS_METRICS_H

#include "store/profile.h"

enum {
    METRIC_CPU,
    METRIC_WAIT,
    FIRST_COUNTER_METRIC,
    MOST_METRICS = FIRST_COUNTER_METRIC + MOST_COUNTERS
};

static inline int metrics_count(const Profile *profile)
{
    return FIRST_COUNTER_METRIC + profile_count(profile, counters);
}

/* The one that stands in the place of CPU time. */
static inline int metrics_leading(const Profile *profile)
{
    return profile->metric ? FIRST_COUNTER_METRIC + profile->metric - 1 : METRIC_CPU;
}

static inline const char *metrics_name(const Profile *profile, int metric)
{
    if (metric >= FIRST_COUNTER_METRIC)
        return profile_counter(profile, metric - FIRST_COUNTER_METRIC)->name;
    return metric == METRIC_CPU ? "cpu" : "wait";
}

static inline int64_t metrics_value(const Profile *profile, const struct times *times, int metric)
{
    if (metric == metrics_leading(profile) || metric == METRIC_WAIT)
        return metric == METRIC_WAIT ? times->wait_ns : times->cpu_ns;
    return times
        ->counts[metric == METRIC_CPU ? profile->metric - 1 : metric - FIRST_COUNTER_METRIC];
}

#endif
