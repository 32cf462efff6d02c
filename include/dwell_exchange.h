/* SPDX-License-Identifier: MIT
 *
 * What the wrappers of parallel libraries ask of the runtime. They are linked into each module
 * that uses such a library, and so lie outside it. This is no API for programs; dwell.h is. */
#ifndef DWELL_EXCHANGE_H
#define DWELL_EXCHANGE_H

#include <stdint.h>

#include "dwell_recording.h"

enum dwell_exchange_flag {
    DWELL_EXCHANGE_MAY_MEET = 1,  /* it may end a superstep */
    DWELL_EXCHANGE_OPAQUE = 2,    /* instrumented code that it runs is the library's own */
    DWELL_EXCHANGE_STARTS_UP = 4, /* its time is in no superstep */
    DWELL_EXCHANGE_FRAMELESS = 8, /* it is no row of the profile */
    DWELL_EXCHANGE_OF_LIBC = 16,  /* any program may make it, with hooks or not */
};

/* The workers that a call waits for. */
struct dwell_group {
    uint64_t id;
    uint32_t size;  /* zero if it waits for none */
    uint32_t scope; /* enum dwell_scope */
};

/* A call into a parallel library. It must be a local variable of the wrapper. */
struct dwell_exchange {
    struct dwell_thread *thread; /* null if the call is not being recorded */
    struct dwell_group group;    /* for the wrapper to set */
    /* The rest is the runtime's. */
    struct dwell_frame *frame;
    struct dwell_edge *edge;
    struct dwell_edge *outer_owner;
    uintptr_t end, return_address;
    uint64_t start_ns;
    uint64_t accounted_ns;
    uint32_t flags;
};

/* A parallel region, for as long as the call that opened it lasts. */
struct dwell_team {
    struct dwell_exchange call; /* begun with DWELL_TEAM_FLAGS */
    uintptr_t body;
};

#define DWELL_TEAM_FLAGS (DWELL_EXCHANGE_FRAMELESS | DWELL_EXCHANGE_STARTS_UP)

/* One thread's part in a region. It must be a local variable of the function that calls the body.
 */
struct dwell_part {
    struct dwell_thread *thread;
    struct dwell_frame *frame;
    struct dwell_group outer_team;
    int outer_level;
};

/* The wrapper's frame ends at `end`. */
#define DWELL_HERE() (uintptr_t) __builtin_dwarf_cfa(), (uintptr_t)__builtin_return_address(0)

/* The profile names the call after the function that calls this one. */
void dwell_exchange_begin(struct dwell_exchange *call, unsigned flags, uintptr_t end,
                          uintptr_t return_address);
void dwell_exchange_end(struct dwell_exchange *call);

/* These two are for a call that is being recorded. The rank comes first. `bytes` go to or from each
 * of the peers but the worker itself. */
void dwell_exchange_set_rank(struct dwell_exchange *call, uint32_t rank, uint32_t ranks);
void dwell_exchange_move(struct dwell_exchange *call, enum dwell_way way, struct dwell_peers peers,
                         uint64_t bytes);

/* Sends the calls that MPI's Fortran bindings make of PMPI_X to MPI_X, where the module of
 * `wrapper` defines that. */
void dwell_exchange_watch_bindings(uintptr_t wrapper);

/* `level` is the depth of the thread's innermost region, watched or not. */
void dwell_team_enter(struct dwell_part *part, const struct dwell_team *region, uint32_t size,
                      int level, uintptr_t end, uintptr_t return_address);
void dwell_team_leave(struct dwell_part *part);

/* Makes the call one that waits for the thread's team, if the region at `level` is watched. */
void dwell_team_meet(struct dwell_exchange *call, int level);

#endif
