/* SPDX-License-Identifier: MIT
 * A copy of a shadow stack, for a fiber that is suspended or for the child of a fork. */
#ifndef DWELL_SNAPSHOT_H
#define DWELL_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>

#include "dwell_recording.h"

struct dwell_pass;
struct dwell_thread;

/* Starts zeroed, and keeps its memory for the next copy. Another thread may walk it from `top`
 * while it is being replaced. */
struct dwell_snapshot {
    struct dwell_frame *places; /* the first is a root */
    struct dwell_frame *top;
    size_t capacity;
    const struct dwell_thread *thread; /* whose edges they are */
    uint64_t taken_ns;
};

/* Copies the thread's places up to `top`; false without memory. */
bool dwell_snapshot_take(struct dwell_snapshot *snapshot, const struct dwell_thread *thread,
                         struct dwell_frame *top);

/* Empties the calling thread's stack, of calls that are not over. */
void dwell_snapshot_suspend(struct dwell_pass *pass);

/* Opens the frames on the calling thread's empty stack, and counts no call. */
void dwell_snapshot_resume(const struct dwell_snapshot *snapshot, struct dwell_pass *pass);

#endif
