/* Computes a profile's derived fields from its contexts. */
#ifndef ANALYSIS_TOTALS_H
#define ANALYSIS_TOTALS_H

#include "base/units.h"
#include "store/profile.h"

/* A function's or an arc's total is the time during which it is anywhere on the stack. */
void totals_compute(Profile *profile);

enum time_kind { TIME_CPU, TIME_WAIT, TIME_BOTH };

/* Puts waiting, or the sum of both, in the place of the CPU times of a whole profile's calls, so
 * that reports rank and show that. */
void totals_lead_with(Profile *profile, enum time_kind kind);

/* Makes a counter the metric of a whole profile that has none yet, in lines too. */
void totals_lead_with_counter(Profile *profile, int counter);

/* A CPU time, or a count if the profile's metric is a counter. */
struct amount totals_amount(const Profile *profile, double value);

/* `terms` are from profile_has_ratio. UNKNOWN if there is nothing to divide by. */
double totals_ratio(const struct ratio *ratio, const int terms[2], const int64_t *counts);

/* The sums over all threads. */
struct overall {
    struct times time; /* whatever the metric */
    int64_t overhead_ns;
    int64_t leading_ns; /* what the functions' self times add up to */
    int64_t calls;
    int threads;
    int processes;
};

struct overall totals_overall(const Profile *profile);

/* From 0 to 100: how much of the CPU time that the threads really took was dwell's. */
double totals_overhead_percent(struct overall overall);

/* From 0 to 100. */
double totals_percent(int64_t part, int64_t whole);

#endif
