/* The most that a machine can do with some number of threads. */
#ifndef BASE_CEILINGS_H
#define BASE_CEILINGS_H

enum precision { PRECISION_DOUBLE, PRECISION_SINGLE, PRECISIONS };
enum { MOST_MEMORY_LEVELS = 5 };

struct ceilings {
    int threads;
    double gflops[PRECISIONS];
    int levels; /* the caches from the first on, and then the memory */
    double gigabytes_per_s[MOST_MEMORY_LEVELS];
};

#endif
