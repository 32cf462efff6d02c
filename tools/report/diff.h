/* Runs beside each other. */
#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "analysis/diff.h"
#include "analysis/scaling.h"
#include "report/figures.h"

/* Text: what ran, where, and how it was built. What it shares with `before`, which may be null, is
 * left out. */
void report_origin(FILE *out, const char *title, const char *path, const Profile *profile,
                   const Profile *before);

/* The page is the new run's. The first is for text. */
void report_diff_sums(const struct page *page, const Diff *diff);

/* `indices` are of the diff's functions or of its paths. */
void report_diff_rows(const struct page *page, const Diff *diff, const GArray *rows,
                      const GArray *indices, const GPtrArray *labels);

/* "+20.1%, from 1.00 s to 1.20 s". Without a page, it is of time. */
char *report_growth(const struct page *page, struct difference difference);

/* `paths` are by profile, and `chosen` by key. In CSV and JSON, the whole run is a row with no
 * name. */
void report_scaling(const struct page *page, const Scaling *scaling, char *const *paths,
                    const GPtrArray *labels, const bool *chosen, guint top);

#endif
