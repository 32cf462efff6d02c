/* SPDX-License-Identifier: MIT
 * What the runtime keeps for each thread, and its start and end. */
#ifndef DWELL_THREAD_H
#define DWELL_THREAD_H

#include "ancestry.h"
#include "dwell_exchange.h"
#include "fibers.h"
#include "ledger.h"
#include "lingering.h"
#include "process.h"
#include "sampler.h"
#include "slots.h"
#include "snapshot.h"
#include "table.h"
#include "timeline.h"
#include "trace.h"

struct dwell_thread {
    struct dwell_thread_record *record;
    struct dwell_ledger ledger;
    struct dwell_real_stack real_stack;
    struct dwell_fibers fibers;
    struct dwell_sampler sampler;
    struct dwell_slot_supply slots;
    struct dwell_timeline timeline;
    struct dwell_trace trace;
    struct dwell_lingering lingering;
    struct dwell_table samples;      /* and all other records that are found by key */
    struct dwell_worker *worker;     /* null until it calls a parallel library */
    struct dwell_counters *counters; /* null unless it has some */
    struct dwell_regions *regions;   /* null until it names one */
    struct dwell_exchange own_wait;  /* since dwell_superstep_wait */
    struct dwell_chunk *child_chunk;
    struct dwell_chunk *sample_chunk;
    struct dwell_chunk *edge_chunk;
    struct dwell_frame *aside_root, *aside_top; /* see nesting.h */
    struct dwell_snapshot at_fork;
    const struct dwell_child *forked_as; /* for the child of the latest fork */
    uint32_t merged_walks;
    uint32_t destructor_rounds;
};

/* The thread-local part is small, so that the runtime can be loaded by dlopen. */
struct dwell_self {
    struct dwell_frame *top;
    uint64_t tick;                      /* the tick word as last seen */
    const volatile uint64_t *tick_word; /* for expanded hooks; never null */
    uintptr_t hook_position;            /* see nesting.h */
    struct dwell_table edges;
    struct dwell_thread *thread;
    uint32_t generation; /* of the process that `thread` belongs to */
    uint16_t lock_depth;
    bool starting;
    bool is_newborn; /* known to have no signal stack, and to have used no CPU time */
};

/* A value that the tick word never has. */
#define DWELL_NO_TICK UINT64_MAX

extern __thread struct dwell_self dwell_self __asm__(DWELL_INLINE_STATE) DWELL_EXPORT;

/* Starts recording the calling thread, and its process. Null if that cannot be done now. */
struct dwell_thread *dwell_thread_start(void);

/* Gives the calling thread an empty tree and stack, with no sampling. Needs the lock. */
struct dwell_thread *dwell_thread_attach(uint32_t tid, enum dwell_thread_flag flags);

/* Makes the calling thread one that is not being recorded. */
void dwell_thread_detach(void);

/* Has the end of each thread noticed. Calls libc. */
void dwell_thread_watch_ends(void);

/* Brings the record of the calling thread up to date, as its last. */
void dwell_thread_finish(struct dwell_thread *thread);

/* The calling thread, if it is being recorded. */
DWELL_INLINE struct dwell_thread *dwell_thread_existing(void)
{
    if (dwell_unlikely(dwell_process.state != DWELL_RECORDING))
        return NULL;
    return dwell_likely(dwell_self.generation == dwell_process_generation) ? dwell_self.thread
                                                                           : NULL;
}

#endif
