/* SPDX-License-Identifier: MIT */
#include "slots.h"

#include "memory.h"
#include "pause.h"

enum {
    WINDOW_STRIDE = 8,
    FEWEST_WINDOWS = 64,
    EVICTIONS_PER_MOVE = 256,
    SPARE_MOVES = 64,
};

struct dwell_slot dwell_no_slots[DWELL_SLOT_COUNT + 1];

/* The memory of some windows. */
struct region {
    struct region *next;
    size_t count;
    struct dwell_slot slots[];
};

static struct region *regions;

void dwell_slots_reset(void)
{
    regions = NULL;
}

static struct region *add_region(size_t windows)
{
    size_t count = dwell_count_of(dwell_no_slots) + windows * WINDOW_STRIDE;
    struct region *region =
        dwell_memory_take_uninherited(sizeof *region + count * sizeof *region->slots);
    if (!region)
        return NULL;
    region->count = count;
    region->next = __atomic_load_n(&regions, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&regions, &region->next, region, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return region;
}

/* Null without memory. */
static struct dwell_slot *take_window(struct dwell_slot_supply *supply)
{
    if (!supply->windows_left) {
        size_t windows = FEWEST_WINDOWS + supply->windows_made;
        struct region *region = add_region(windows);
        if (!region)
            return NULL;
        supply->next = region->slots;
        supply->windows_left = windows;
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

void dwell_slots_forget_all(void)
{
    for (struct region *region = __atomic_load_n(&regions, __ATOMIC_ACQUIRE); region;
         region = region->next)
        for (size_t i = 0; i < region->count; i++)
            if (region->slots[i].tag)
                region->slots[i].tag = 0;
}
