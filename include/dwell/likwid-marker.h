/* SPDX-License-Identifier: MIT
 * LIKWID's markers, as dwell's regions. A program reads no counters through them. */
#ifndef DWELL_LIKWID_MARKER_H
#define DWELL_LIKWID_MARKER_H

#include "../dwell.h"

/* The likwid.h of LIKWID 4 has its own. */
#undef LIKWID_MARKER_INIT
#undef LIKWID_MARKER_THREADINIT
#undef LIKWID_MARKER_SWITCH
#undef LIKWID_MARKER_CLOSE
#undef LIKWID_MARKER_REGISTER
#undef LIKWID_MARKER_START
#undef LIKWID_MARKER_STOP
#undef LIKWID_MARKER_RESET
#undef LIKWID_MARKER_GET

#define LIKWID_MARKER_INIT ((void)0)
#define LIKWID_MARKER_THREADINIT ((void)0)
#define LIKWID_MARKER_SWITCH ((void)0)
#define LIKWID_MARKER_CLOSE ((void)0)
#define LIKWID_MARKER_REGISTER(tag) ((void)(tag))
#define LIKWID_MARKER_START(tag) dwell_region_begin(tag)
#define LIKWID_MARKER_STOP(tag) dwell_region_end(tag)
#define LIKWID_MARKER_RESET(tag) dwell_region_reset(tag)
#define LIKWID_MARKER_GET(tag, event_count, events, seconds, calls)                              \
    ((void)(events), (void)(*(event_count) = 0), (void)(*(seconds) = dwell_region_seconds(tag)), \
     (void)(*(calls) = (int)dwell_region_calls(tag)))

#endif
