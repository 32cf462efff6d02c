/* Other tools' formats. Amounts are those of the profile's metric, unless a format holds all. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include <stdio.h>

#include "analysis/flames.h"
#include "analysis/nesting.h"
#include "analysis/pruning.h"

/* `threads` tells which to show. */
bool export_chrome(FILE *out, const struct timeline *timeline, const bool *threads, GError **error);

/* The stacks of `profile`, by thread, and the timeline, which may be of another profile. `chosen`
 * is by function; a stack counts if it has one. */
bool export_speedscope(FILE *out, const Profile *profile, const bool *chosen,
                       const struct timeline *timeline, GError **error);

void export_folded(FILE *out, const Profile *profile, const GArray *flames);

/* `labels` are by function. */
void export_flame_graph(FILE *out, const Profile *profile, const GArray *flames,
                        const GPtrArray *labels, const char *title);
void export_dot(FILE *out, const Profile *profile, const Pruned *graph, const GPtrArray *labels);

/* These hold all metrics. The first needs the spots, and the second the lines. */
bool export_pprof(FILE *out, const Profile *profile, const bool *chosen, GError **error);
void export_callgrind(FILE *out, const Profile *profile, const bool *chosen);

#endif
