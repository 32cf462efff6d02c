/* Turns the counters that a user names into perf events. */
#ifndef TOOLCHAIN_EVENTS_H
#define TOOLCHAIN_EVENTS_H

#include "base/error.h"
#include "dwell_perf.h"

/* An array of struct dwell_perf_event. Each item of `list`, between commas, is an event, a group,
 * or NAME=EVENT*WEIGHT+EVENT... */
GArray *events_resolve(const char *list, GError **error);

/* Fails unless this process can count them all. Leaves the kernel's part out of a software event
 * where it has to. */
bool events_probe(GArray *events, GError **error);

/* The value of DWELL_PERF_VARIABLE. */
char *events_encode(const GArray *events);

#endif
