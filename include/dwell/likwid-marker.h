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

/* LIKWID's are functions, whose result a program may check. */
#define DWELL_MARKER(name, statement)                                                  \
    static __inline__ __attribute__((always_inline, no_instrument_function)) int name( \
        const char *tag)                                                               \
    {                                                                                  \
        statement;                                                                     \
        return 0;                                                                      \
    }
DWELL_MARKER(dwell_marker_register, (void)tag)
DWELL_MARKER(dwell_marker_start, dwell_region_begin(tag))
DWELL_MARKER(dwell_marker_stop, dwell_region_end(tag))
DWELL_MARKER(dwell_marker_reset, dwell_region_reset(tag))
#undef DWELL_MARKER

#define LIKWID_MARKER_INIT ((void)0)
#define LIKWID_MARKER_THREADINIT ((void)0)
#define LIKWID_MARKER_SWITCH ((void)0)
#define LIKWID_MARKER_CLOSE ((void)0)
#define LIKWID_MARKER_REGISTER(tag) dwell_marker_register(tag)
#define LIKWID_MARKER_START(tag) dwell_marker_start(tag)
#define LIKWID_MARKER_STOP(tag) dwell_marker_stop(tag)
#define LIKWID_MARKER_RESET(tag) dwell_marker_reset(tag)
#define LIKWID_MARKER_GET(tag, event_count, events, seconds, calls)                              \
    ((void)(events), (void)(*(event_count) = 0), (void)(*(seconds) = dwell_region_seconds(tag)), \
     (void)(*(calls) = (int)dwell_region_calls(tag)))

#endif
