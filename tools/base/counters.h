/* The names of counters, and the ratios that are made of them. */
#ifndef BASE_COUNTERS_H
#define BASE_COUNTERS_H

#include <stdbool.h>

enum { MOST_COUNTERS = 8, LONGEST_COUNTER = 79 };

/* The counters that stand in for work which a region has not declared. */
#define COUNTER_FLOPS "flops"
#define COUNTER_BYTES "memory_bytes"

struct ratio {
    const char *name;
    const char *numerator;
    const char *denominator;
    int factor;
};

/* Ended by one with no name. */
extern const struct ratio counters_ratios[];

/* A counter's name, which can be part of a column's, for any spelling: "cycles" is "cpu_cycles". */
char *counters_column(const char *spelling);

bool counters_is_column(const char *name);

#endif
