/* SPDX-License-Identifier: MIT */
#include "parking.h"

#include "stack.h"

enum { GRANULE = 32768, POOLS = 16384, SAME_PLACE = 1024 };

/* By the granule of the outermost frame. */
static struct dwell_pool pools[POOLS];

/* The greatest distance between the frames of one fiber. */
static uintptr_t widest;

static struct dwell_pool *pool_at(uintptr_t position)
{
    return &pools[dwell_table_mix(position / GRANULE) % POOLS];
}

bool dwell_parking_is_used(void)
{
    return widest;
}

/* A fiber that was given up leaves its frames here, until another one starts in their place. */
static struct dwell_parked *obtain(const struct dwell_frame *first)
{
    uintptr_t outermost = dwell_frame_position(first);
    struct dwell_pool *pool = pool_at(outermost);
    struct dwell_parked *parked = dwell_pool_first(pool);
    for (; parked; parked = (struct dwell_parked *)parked->pooled.next)
        if (parked->outermost - outermost + SAME_PLACE < 2 * SAME_PLACE && parked->is_suspended &&
            parked->snapshot.places[1].return_address == first->return_address &&
            parked->outermost / GRANULE == outermost / GRANULE && dwell_parking_claim(parked))
            return parked;
    return dwell_pool_obtain(pool, sizeof *parked);
}

struct dwell_parked *dwell_parking_fill(const struct dwell_thread *thread, struct dwell_frame *top)
{
    enum { LARGEST_WIDTH = 1 << 28 };
    const struct dwell_frame *first = dwell_stack_outermost(thread->record);
    uintptr_t outermost = dwell_frame_position(first);
    uintptr_t width = outermost - dwell_frame_position(dwell_frame_at(top));
    struct dwell_parked *parked = obtain(first);
    if (!parked)
        return NULL;
    parked->outermost = outermost;
    /* The innermost frame may be a handler's, on another stack. */
    DWELL_RAISE(&widest, width < LARGEST_WIDTH ? width + 1 : 1);
    if (dwell_snapshot_take(&parked->snapshot, thread, top))
        return parked;
    dwell_parking_free(parked);
    return NULL;
}

void dwell_parking_offer(struct dwell_parked *parked)
{
    __atomic_store_n(&parked->is_suspended, true, __ATOMIC_SEQ_CST);
}

bool dwell_parking_claim(struct dwell_parked *parked)
{
    return __atomic_exchange_n(&parked->is_suspended, false, __ATOMIC_SEQ_CST);
}

void dwell_parking_free(struct dwell_parked *parked)
{
    dwell_pool_give_back(pool_at(parked->outermost), &parked->pooled);
}

void dwell_parking_visit(uintptr_t lowest, uintptr_t highest,
                         bool (*visit)(struct dwell_parked *parked, void *data), void *data)
{
    bool is_done = !widest;
    uintptr_t last = lowest / GRANULE + (highest - lowest + widest) / GRANULE + 1;
    for (uintptr_t granule = lowest / GRANULE; !is_done && granule <= last; granule++)
        for (struct dwell_parked *parked = dwell_pool_first(pool_at(granule * GRANULE)); parked;
             parked = (struct dwell_parked *)parked->pooled.next)
            if (parked->outermost / GRANULE == granule && parked->outermost >= lowest &&
                __atomic_load_n(&parked->is_suspended, __ATOMIC_SEQ_CST))
                is_done |= visit(parked, data);
}
