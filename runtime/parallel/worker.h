/* SPDX-License-Identifier: MIT
 * What a thread has done in its current superstep. All of it needs the ledger held. */
#ifndef DWELL_WORKER_H
#define DWELL_WORKER_H

#include "dwell_exchange.h"
#include "parallel/stream.h"

struct dwell_worker {
    /* These three only grow. */
    uint64_t compute_ns;
    uint64_t communication_ns;
    uint64_t meeting_ns;
    uint64_t written_compute_ns, written_communication_ns, stray_wait_ns, last_meeting_end_ns;
    uint64_t bytes_in, bytes_out;
    struct dwell_work *work; /* the pools that this superstep has added to */
    size_t work_count;
    struct dwell_traffic *pending; /* one-sided */
    struct dwell_chunk *traffic_chunk;
    struct dwell_edge *library_owner; /* time in its pool is no compute time */
    bool is_in_opaque_call;
    struct dwell_group team; /* of its innermost watched region, */
    int level;               /* which is at this depth */
    struct dwell_group written_group;
    struct dwell_stream stream;
};

/* Gives the thread a worker, whose first superstep has all the time so far. False without memory.
 */
bool dwell_worker_start(struct dwell_thread *thread);

/* `ns` have gone to the pool of the thread's owner. */
void dwell_worker_charge(struct dwell_thread *thread, uint64_t ns);

/* These end the superstep: with a call that waited for `group`; with the start of a region, which
 * passes it on to the thread's rank or process; or by dropping it. */
void dwell_worker_meet(struct dwell_thread *thread, struct dwell_group group,
                       const struct dwell_edge *edge, uint64_t duration_ns);
void dwell_worker_pass_on(struct dwell_thread *thread);
void dwell_worker_drop(struct dwell_thread *thread);

#endif
