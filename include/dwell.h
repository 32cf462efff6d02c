/* SPDX-License-Identifier: MIT
 *
 * What a profiled program can ask of dwell. With -DDWELL_DISABLE the calls compile to nothing, and
 * the program needs no runtime. */
#ifndef DWELL_H
#define DWELL_H

#ifdef DWELL_DISABLE

#define dwell_pause() ((void)0)
#define dwell_resume() ((void)0)

#else

#ifdef __cplusplus
extern "C" {
#endif

/* Stops recording calls and time, in every thread of the process. Pauses do not nest. A forked
 * child inherits the pause. Safe in a signal handler. */
void dwell_pause(void);

/* Goes on recording. Calls that are open get their time from here on. */
void dwell_resume(void);

#ifdef __cplusplus
}
#endif

#endif
#endif
