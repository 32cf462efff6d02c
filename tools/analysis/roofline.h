/* The rates of regions, and what bounds them. */
#ifndef ANALYSIS_ROOFLINE_H
#define ANALYSIS_ROOFLINE_H

#include "base/ceilings.h"
#include "store/profile.h"

/* Over the region's elapsed time. Each is UNKNOWN without the work that it needs. */
struct rates {
    double gflops;
    double gigabytes_per_s;
    double intensity; /* flops for each byte */
};

struct rates roofline_rates(const struct region *region);

/* The indices of the chosen regions' rows for all threads, the longest first, and at most `top` of
 * them unless that is 0. With `threads`, each that several threads ran is followed by the rows of
 * those among them. */
GArray *roofline_rank(const Profile *profile, const bool *chosen, const bool *threads, guint top);

/* A region under the roof for its number of threads. */
struct placing {
    int region;
    struct rates rates;
    int ceilings; /* an index */
    /* The memory and double precision, unless the region is faster than they allow. */
    int level;
    enum precision precision;
    bool is_memory_bound;
    double roof_gflops; /* at its intensity */
    double percent;     /* of that, or of the bandwidth if it has no flops */
};

typedef struct roofline {
    GArray *ceilings; /* struct ceilings */
    GArray *placings; /* struct placing */
} Roofline;

typedef bool roofline_measurer(int threads, struct ceilings *ceilings, GError **error);

/* Places those of `rows` that are for all threads, and have flops and bytes. A run on several hosts
 * is taken to have had that many of the measured machine. */
Roofline *roofline_new(const Profile *profile, const GArray *rows, roofline_measurer *measure,
                       GError **error);
void roofline_free(Roofline *roofline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roofline, roofline_free)

/* "memory" or "compute". */
const char *roofline_bound_name(const struct placing *placing);

/* "L2", or "memory". */
const char *roofline_level_name(const struct ceilings *ceilings, int level);

#endif
