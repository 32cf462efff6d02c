/* SPDX-License-Identifier: MIT */
#ifndef DWELL_CALL_H
#define DWELL_CALL_H

#include <stdbool.h>

#include "dwell_recording.h"

/* Where a hook looks for its edge among the caller's slots; see slots.h. */
struct dwell_slot_key {
    uint64_t tag; /* without the distance; zero if the hook uses no slots */
    uint32_t index;
};

/* What an entry hook knows. */
struct dwell_call {
    enum dwell_hook_kind hook;
    uintptr_t function; /* the same at every entry of the function, and inside it */
    uintptr_t site;     /* where the hook returns to */
    /* For -finstrument-functions, the stack pointer after the prologue; otherwise where the return
     * address lies. */
    uintptr_t position;
    uintptr_t return_address;
    struct dwell_slot_key key;
    uintptr_t caller_position; /* by the frame pointer, for mcount; true if the caller has one */
};

/* Who made a call. */
struct dwell_caller {
    struct dwell_frame *frame; /* frames above it are dead */
    uint8_t edge_flags;        /* DWELL_EDGE_SHARES_FRAME, DWELL_EDGE_TAIL */
    bool is_certain;
    bool by_signal; /* on the alternate stack, where distances vouch for nothing */
};

#endif
