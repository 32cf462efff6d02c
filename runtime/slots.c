/* SPDX-License-Identifier: MIT */
#include "slots.h"

#include "memory.h"
#include "pause.h"
#include "pool.h"

enum {
    WINDOW_STRIDE = 8,
    FEWEST_WINDOWS = 64,
    ORDERS = 18,
    EVICTIONS_PER_MOVE = 256,
    SPARE_MOVES = 64,
};

struct dwell_slot dwell_no_slots[DWELL_SLOT_COUNT + 1];

/* The memory of some windows. Each that a thread takes has twice as many as the last. */
struct dwell_slot_region {
    struct dwell_pooled pooled;
    struct dwell_slot_region *smaller; /* of the same thread */
    size_t order;
    struct dwell_slot slots[];
};

static struct dwell_pool regions[ORDERS];

void dwell_slots_reset(void)
{
    for (size_t order = 0; order < ORDERS; order++)
        regions[order] = (struct dwell_pool){0};
}

static size_t slots_in(size_t order)
{
    return dwell_count_of(dwell_no_slots) + ((size_t)FEWEST_WINDOWS << order) * WINDOW_STRIDE;
}

static struct dwell_slot_region *take_region(size_t order)
{
    struct dwell_slot_region *region = dwell_pool_take(&regions[order]);
    if (region)
        return region;
    region =
        dwell_memory_take_uninherited(sizeof *region + slots_in(order) * sizeof *region->slots);
    if (region) {
        region->order = order;
        dwell_pool_add(&regions[order], &region->pooled);
    }
    return region;
}

/* Null without memory. */
static struct dwell_slot *take_window(struct dwell_slot_supply *supply)
{
    if (!supply->windows_left) {
        size_t order = supply->regions ? supply->regions->order + 1 : 0;
        struct dwell_slot_region *region = order < ORDERS ? take_region(order) : NULL;
        if (!region)
            return NULL;
        region->smaller = supply->regions;
        supply->regions = region;
        supply->next = region->slots;
        supply->windows_left = (size_t)FEWEST_WINDOWS << order;
    }
    supply->windows_left--;
    supply->windows_made++;
    supply->next += WINDOW_STRIDE;
    return supply->next - WINDOW_STRIDE;
}

/* Two contexts that keep taking a slot from each other are parted by moving one's window. */
static bool needs_window(struct dwell_slot_supply *supply, const struct dwell_edge *node,
                         uint32_t index)
{
    if (node->slots == dwell_no_slots)
        return true;
    const struct dwell_edge *holder = node->slots[index].edge;
    if (!holder || holder->parent == node || ++supply->evictions % EVICTIONS_PER_MOVE ||
        2 * supply->moves > supply->windows_made + SPARE_MOVES)
        return false;
    supply->moves++;
    return true;
}

DWELL_HOOK_CODE __attribute__((flatten)) void
dwell_slots_remember(struct dwell_slot_supply *supply, const struct dwell_caller *caller,
                     const struct dwell_call *call, struct dwell_edge *edge)
{
    if (supply->filling)
        return;
    supply->filling = true;
    dwell_barrier();
    bool is_tail = caller->edge_flags & DWELL_EDGE_TAIL;
    uint32_t index = call->key.index + is_tail;
    struct dwell_frame *frame = caller->frame;
    struct dwell_edge *node = frame->edge->node;
    struct dwell_slot *window = needs_window(supply, node, index) ? take_window(supply) : NULL;
    if (window)
        node->slots = window;
    frame->slots = frame->edge->slots = node->slots;
    if (node->slots != dwell_no_slots) {
        struct dwell_slot *slot = &node->slots[index];
        slot->tag = 0;
        dwell_barrier();
        slot->edge = edge;
        edge->slot = (uint16_t)index;
        dwell_barrier();
        slot->tag = call->key.tag + (edge->flags & DWELL_EDGE_TRACED ? DWELL_TRACED_TAG : 0) +
                    (is_tail ? DWELL_TAIL_DISTANCE : frame->position - call->position);
        /* Another thread may have paused or resumed, and emptied the slots, since the edge was
         * found. */
        dwell_barrier();
        if (dwell_is_paused() != !!(edge->flags & DWELL_EDGE_PAUSED))
            slot->tag = 0;
    }
    dwell_barrier();
    supply->filling = false;
}

void dwell_slots_forget(const struct dwell_edge *edge)
{
    struct dwell_slot *slot = &edge->parent->slots[edge->slot];
    if (slot->edge == edge)
        slot->tag = 0;
}

/* Pages that were never written stay so. */
static void empty(struct dwell_slot_region *region, bool wholly)
{
    for (struct dwell_slot *slot = region->slots; slot < region->slots + slots_in(region->order);
         slot++) {
        if (slot->tag)
            slot->tag = 0;
        if (wholly && slot->edge)
            slot->edge = NULL;
    }
}

void dwell_slots_forget_all(void)
{
    for (size_t order = 0; order < ORDERS; order++)
        for (struct dwell_pooled *region = dwell_pool_first(&regions[order]); region;
             region = region->next)
            empty((struct dwell_slot_region *)region, false);
}

bool dwell_slots_close(struct dwell_slot_supply *supply)
{
    supply->filling = true;
    dwell_barrier();
    return supply->regions;
}

void dwell_slots_give_back(struct dwell_slot_supply *supply)
{
    for (struct dwell_slot_region *region; (region = supply->regions);) {
        supply->regions = region->smaller;
        empty(region, true);
        dwell_pool_give_back(&regions[region->order], &region->pooled);
    }
}
