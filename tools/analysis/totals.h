/* Computes a profile's derived fields from its contexts. */
#ifndef ANALYSIS_TOTALS_H
#define ANALYSIS_TOTALS_H

#include "store/profile.h"

/* A function's or an arc's total is the time during which it is anywhere on the stack. */
void totals_compute(Profile *profile);

/* The sums over all threads. */
struct overall {
    struct times time;
    int64_t overhead_ns;
};

struct overall totals_overall(const Profile *profile);

/* From 0 to 100: how much of the CPU time that the threads really took was dwell's. */
double totals_overhead_percent(struct overall overall);

/* From 0 to 100. */
double totals_percent(int64_t part, int64_t whole);

#endif
