/* SPDX-License-Identifier: MIT
 * A thread's calling-context tree; struct dwell_edge describes its shape. */
#ifndef DWELL_TREE_H
#define DWELL_TREE_H

#include "modules.h"
#include "stack.h"

/* An edge's variant is its distance on the stack, a multiple of 8, or one of these. */
enum dwell_variant {
    DWELL_VARIANT_TIMED = 1, /* added to any other */
    DWELL_VARIANT_TAIL = 2,
    DWELL_VARIANT_UNVOUCHED = 4,
};

/* Flipped in the variant of an edge for calls during a pause. */
#define DWELL_VARIANT_PAUSED ((uint64_t)1 << 62)

/* Forgets how many contexts a parent process had. */
void dwell_tree_reset(void);

struct dwell_edge *dwell_tree_create_root(struct dwell_thread *thread);

/* The edge for a call, made if need be; null without memory. */
struct dwell_edge *dwell_tree_add(struct dwell_thread *thread, const struct dwell_call *call,
                                  struct dwell_edge *from, uint64_t variant, uint8_t flags);

/* A new edge to `node`, or a new node if that is null. It is not in the table yet. */
struct dwell_edge *dwell_tree_create_edge(struct dwell_thread *thread,
                                          const struct dwell_call *call, struct dwell_edge *parent,
                                          struct dwell_edge *node, uint8_t flags);

/* Puts `edge`, which may be null, in the table and returns it. */
struct dwell_edge *dwell_tree_list(struct dwell_edge *edge, uint64_t key, uint64_t variant);

/* Makes every edge of the thread forget its slots. */
void dwell_tree_drop_slots(const struct dwell_thread *thread);

/* A context is a random 64-bit number, so keys are as good as unique. */
DWELL_INLINE uint64_t dwell_tree_key(const struct dwell_edge *from, uint64_t function)
{
    return from->context + function;
}

DWELL_INLINE uint64_t dwell_tree_distance(uint64_t caller_position, uint64_t position)
{
    return (caller_position - position) & ~(uint64_t)DWELL_FRAME_FLAGS;
}

/* Finds an edge whether it is timed or not. */
DWELL_INLINE struct dwell_edge *dwell_tree_find(const struct dwell_edge *from, uint64_t function,
                                                uint64_t variant)
{
    struct dwell_entry *entry =
        dwell_table_first(&dwell_self.edges, dwell_tree_key(from, function));
    while (entry && (entry->variant ^ variant) > DWELL_VARIANT_TIMED)
        entry = dwell_table_next(entry);
    return (struct dwell_edge *)entry;
}

#endif
