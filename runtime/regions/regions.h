/* SPDX-License-Identifier: MIT
 *
 * The regions that a thread has open. Their figures depend on this list alone.
 *
 * For the call tree, each also has a frame on the shadow stack, as if it were a function that was
 * inlined. A flag in the frame's position keeps the exit hook of that function off its fast path.
 * A region whose function returns is an orphan, and gets a new frame under the caller. One that
 * ends in a function above its frame leaves that frame spent, until it is on top.
 */
#ifndef DWELL_REGIONS_H
#define DWELL_REGIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "call.h"

struct dwell_pass;
struct dwell_thread;

/* Fortran's names have a length. C's have DWELL_UP_TO_NUL, and end there. */
struct dwell_name {
    const char *text;
    size_t length;
};

#define DWELL_UP_TO_NUL SIZE_MAX

/* The regions of one name. */
struct dwell_region {
    struct dwell_entry entry;
    struct dwell_region_record *record;
    size_t length;      /* of the name, whose end the record may lack */
    uint64_t paused_ns; /* the length of all pauses, at its outermost begin */
    /* Where it last began: under which edge, how far from that frame, and along which edge. */
    const struct dwell_edge *from;
    uint64_t distance;
    struct dwell_edge *edge;
};

struct dwell_opening {
    struct dwell_region *region;
    uint64_t number; /* its frame has this too */
    uint64_t start_ns;
    struct dwell_edge *edge; /* of its last frame; or null */
    bool has_frame;
    bool is_outermost; /* of its name */
    bool is_counted;   /* as a call along that edge */
    bool is_orphan;
};

struct dwell_regions {
    size_t count;
    bool has_orphans;
    uint64_t openings;
    uint64_t unlisted; /* open ones that the list had no room for */
    size_t names;
    struct dwell_region *recent[61]; /* by the address of the name */
    struct dwell_opening open[DWELL_MOST_OPEN_REGIONS];
};

/* `spot` is the caller's. The third forgets the region's calls, time and counts. */
void dwell_regions_begin(struct dwell_name name, struct dwell_spot spot);
void dwell_regions_end(struct dwell_name name, struct dwell_spot spot);
void dwell_regions_reset(struct dwell_name name, struct dwell_spot spot);

/* Null if it cannot be had now. */
struct dwell_region_record *dwell_regions_record(struct dwell_name name, struct dwell_spot spot);

/* Adds the time so far to those that are open. */
void dwell_regions_settle(const struct dwell_thread *thread);

/* Opens, in a forked child, those that the parent's thread had open. */
void dwell_regions_inherit(struct dwell_pass *pass, const struct dwell_regions *parents);

/* These two are for hooks. The first is told of a frame that is being popped.
 * The second makes the frames at the top those of the open regions. */
void dwell_regions_lose_frame(struct dwell_thread *thread, const struct dwell_frame *frame);
void dwell_regions_align(struct dwell_pass *pass);

#endif
