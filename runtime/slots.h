/* SPDX-License-Identifier: MIT
 *
 * The cache in which fast paths find an untimed edge with two loads.
 *
 * Each context has a window of slots, and each hook a fixed index into any window. The windows of
 * a thread overlap, since most of each is empty. A slot's tag is the hook's own number plus the
 * distance between caller and callee on the real stack. A frame that longjmp or an exception left
 * behind lies at another distance than a live caller would, so one comparison both finds the edge
 * and vouches for the caller.
 *
 * Short chains of loads matter more than few instructions: where speculative store bypass is off,
 * as in many virtual machines, the program's next load waits for the address of the count. */
#ifndef DWELL_SLOTS_H
#define DWELL_SLOTS_H

#include <stddef.h>

#include "call.h"
#include "compiler.h"
#include "dwell_inline.h"

/* Added to the tag of a traced edge, which only the slow path may take. */
#define DWELL_TRACED_TAG ((uint64_t)1 << 62)

struct dwell_slot {
    uint64_t tag;
    struct dwell_edge *edge;
};

/* Where a thread's next window comes from. */
struct dwell_slot_supply {
    struct dwell_slot_region *regions;
    struct dwell_slot *next;
    size_t windows_left;
    size_t windows_made;
    size_t moves;
    uint32_t evictions;
    bool filling; /* or closed */
};

/* The window of a context that has none yet; always empty. The last slot is for a tail call. */
extern struct dwell_slot dwell_no_slots[DWELL_SLOT_COUNT + 1];

/* Lets the hook of `call` find `edge` from now on, if the caller's window has room. */
void dwell_slots_remember(struct dwell_slot_supply *supply, const struct dwell_caller *caller,
                          const struct dwell_call *call, struct dwell_edge *edge);

/* Sends the edge's calls down the slow path again. */
void dwell_slots_forget(const struct dwell_edge *edge);

/* The same for every edge of every thread. Needs the lock. */
void dwell_slots_forget_all(void);

/* For the end of a thread. After the first, no slot is filled; it tells whether any was. Once
 * nothing points to the windows, the second passes them on to other threads. */
bool dwell_slots_close(struct dwell_slot_supply *supply);
void dwell_slots_give_back(struct dwell_slot_supply *supply);

/* Forgets the windows of a parent process. */
void dwell_slots_reset(void);

/* Whether remembering this call may have to map or touch a new page. */
DWELL_INLINE bool dwell_slots_is_fresh(const struct dwell_frame *caller, struct dwell_slot_key key)
{
    return !caller->slots[key.index].edge && !caller->slots[key.index + 1].edge;
}

/* For hooks that are called; expanded ones get their numbers from the compiler. */
DWELL_INLINE struct dwell_slot_key dwell_slot_key_of(uintptr_t site)
{
    uint64_t hash = site * 0x9e3779b97f4a7c15ULL;
    return (struct dwell_slot_key){.tag = hash,
                                   .index = hash / (UINT64_MAX / DWELL_SLOT_COUNT + 1)};
}

DWELL_INLINE struct dwell_edge *dwell_slot_edge(const struct dwell_slot *slot, uint64_t tag)
{
    /* A signal handler may refill the slot, but never with this call's tag. So the edge is read
     * first. */
    struct dwell_edge *edge = slot->edge;
    dwell_barrier();
    if (dwell_unlikely(slot->tag != tag))
        return NULL;
    if (!edge)
        __builtin_unreachable();
    return edge;
}

DWELL_INLINE struct dwell_edge *dwell_slots_find(const struct dwell_frame *caller,
                                                 struct dwell_slot_key key, uintptr_t position)
{
    return dwell_slot_edge(&caller->slots[key.index], key.tag + caller->position - position);
}

DWELL_INLINE struct dwell_edge *dwell_slots_find_tail(const struct dwell_frame *caller,
                                                      struct dwell_slot_key key)
{
    return dwell_slot_edge(&caller->slots[key.index + 1], key.tag + DWELL_TAIL_DISTANCE);
}

DWELL_INLINE struct dwell_edge *dwell_slots_find_traced(const struct dwell_frame *top,
                                                        const struct dwell_call *call)
{
    struct dwell_slot_key key = {call->key.tag + DWELL_TRACED_TAG, call->key.index};
    return call->hook == DWELL_HOOK_MCOUNT ? NULL : dwell_slots_find(top, key, call->position);
}

#endif
