/* SPDX-License-Identifier: MIT */
#include "slots.h"

#include "memory.h"

enum {
    WINDOW_STRIDE = 8,
    FEWEST_WINDOWS = 64,
    EVICTIONS_PER_MOVE = 256,
    SPARE_MOVES = 64,
};

struct dwell_slot dwell_no_slots[DWELL_SLOT_COUNT + 1];

/* Null without memory. */
static struct dwell_slot *take_window(struct dwell_slot_supply *supply)
{
    if (!supply->windows_left) {
        size_t windows = FEWEST_WINDOWS + supply->windows_made;
        supply->next = dwell_memory_take_uninherited(
            sizeof dwell_no_slots + windows * WINDOW_STRIDE * sizeof *supply->next);
        if (!supply->next)
            return NULL;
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
        slot->tag =
            call->key.tag + (is_tail ? DWELL_TAIL_DISTANCE : frame->position - call->position);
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
