/* Divides measured time among contexts.
 *
 * A timed context has a pool: the CPU time during which it was the innermost timed call. That
 * holds its own work, its untimed callees', its libraries' and the hooks'. Two things tell how a
 * pool divides: the samples that fell in it, and an estimate from the calls that were timed. The
 * estimate counts as a few samples at most, so it decides in a short run and fades in a
 * long one. */
#ifndef IMPORT_APPORTION_H
#define IMPORT_APPORTION_H

#include "import/tally.h"

/* Sets each tally's self CPU time, and the errors of its self and total times; and each sample's
 * share. `stray_wait_ns` is waiting that the pools hold by mistake. Returns the time that went to
 * hooks. */
int64_t apportion(GArray *tallies, GArray *samples, const struct dwell_header *header,
                  double stray_wait_ns);

/* What the hooks of untimed calls would cost, by calibration alone. */
double apportion_counted_ns(const GArray *tallies, const struct dwell_header *header);

#endif
