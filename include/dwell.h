/* SPDX-License-Identifier: MIT
 *
 * What a profiled program can ask of dwell. With -DDWELL_DISABLE the calls compile to nothing, and
 * the program needs no runtime. */
#ifndef DWELL_H
#define DWELL_H

#ifdef DWELL_DISABLE

#define dwell_pause() ((void)0)
#define dwell_resume() ((void)0)
#define dwell_superstep_wait() ((void)0)
#define dwell_superstep(group, workers, bytes_in, bytes_out) ((void)0)

#else

#ifdef __cplusplus
extern "C" {
#endif

/* Stops recording calls and time, in every thread of the process. Pauses do not nest. A forked
 * child inherits the pause. Safe in a signal handler. */
void dwell_pause(void);

/* Goes on recording. Calls that are open get their time from here on. */
void dwell_resume(void);

/* For a kind of barrier that dwell does not know. Each of the `workers` threads or processes that
 * share the name `group` calls the first before it waits, and the second after it, from the same
 * function, with the bytes that it has moved in this superstep. */
void dwell_superstep_wait(void);
void dwell_superstep(const char *group, int workers, unsigned long bytes_in,
                     unsigned long bytes_out);

#ifdef __cplusplus
}
#endif

#endif
#endif
