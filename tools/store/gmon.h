/* gmon.out files, in the format that glibc writes and <sys/gmon_out.h> describes. */
#ifndef STORE_GMON_H
#define STORE_GMON_H

#include <stdio.h>

#include "base/error.h"

/* gprof measures addresses in these. */
enum { GMON_UNIT_BYTES = 2 };

struct gmon_histogram {
    guint64 low;
    guint64 high;
    guint32 size; /* in bins */
    guint32 hz;
    GTree *bins; /* an index -> its count; none is zero */
};

struct gmon_arc {
    guint64 from;
    guint64 to;
    guint64 calls;
};

/* The sum of any number of files. */
typedef struct gmon {
    int word_size; /* only the program tells these two */
    bool is_big_endian;
    GArray *histograms;
    GPtrArray *arcs; /* in the order in which they came */
    GHashTable *known_arcs;
} Gmon;

Gmon *gmon_new(int word_size, bool is_big_endian);
void gmon_free(Gmon *gmon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gmon, gmon_free)

/* The histogram of that shape, which is added if it is new. Null if it cannot be summed with those
 * that are there. */
const struct gmon_histogram *gmon_histogram(Gmon *gmon, struct gmon_histogram shape);

void gmon_add_samples(const struct gmon_histogram *histogram, guint32 bin, guint64 count);
void gmon_add_arc(Gmon *gmon, struct gmon_arc arc);

/* The width of a bin, in units. */
double gmon_bin_units(const struct gmon_histogram *histogram);

/* Adds a file; "-" is standard input. */
bool gmon_read(Gmon *gmon, const char *path, GError **error);

/* A count that is too large for its field takes several records. */
void gmon_write(const Gmon *gmon, FILE *out);

#endif
