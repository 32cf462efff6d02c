/* SPDX-License-Identifier: MIT */
#include "lingering.h"

#include "stack.h"

enum { MOST_FRAMES = 64, SHORTEST_WAIT_NS = 20000, LARGEST_LEAF = 1 << 16 };

/* An untimed leaf has no frame. It is the callee whose hook comes last before the address; the
 * reader, who knows where functions end, checks that. */
static struct dwell_edge *find_leaf(const struct dwell_frame *frame, uintptr_t address)
{
    struct dwell_edge *leaf = NULL;
    uintptr_t least =
        address - frame->edge->site < LARGEST_LEAF ? address - frame->edge->site : LARGEST_LEAF;
    for (size_t i = 0; frame->slots != dwell_no_slots && i < DWELL_SLOT_COUNT; i++) {
        struct dwell_edge *edge = frame->slots[i].tag ? frame->slots[i].edge : NULL;
        if (edge && address - edge->site < least && edge->parent == frame->edge->node) {
            leaf = edge;
            least = address - edge->site;
        }
    }
    return leaf && leaf->hook == DWELL_HOOK_LEAF ? leaf : NULL;
}

static void keep(struct dwell_thread *thread, struct dwell_sighting *sighting, uint32_t offset)
{
    struct dwell_event *event = sighting->event;
    if (event && event->edge == sighting->edge && event->start_ns == sighting->start_ns)
        event->end_ns = thread->record->stamp_ns;
    else
        sighting->event =
            dwell_timeline_add(thread, (struct dwell_event){.edge = sighting->edge,
                                                            .start_ns = sighting->start_ns,
                                                            .end_ns = thread->record->stamp_ns,
                                                            .is_estimate = true,
                                                            .offset = offset});
}

/* `fresh` describes the call as if it had not been seen before. */
static struct dwell_sighting sight(struct dwell_thread *thread, struct dwell_sighting fresh,
                                   bool has_waited, uint32_t offset)
{
    bool is_long = has_waited;
    fresh.calls = fresh.edge->calls;
    for (size_t i = 0; i < DWELL_MOST_LINGERING; i++) {
        const struct dwell_sighting *seen = &thread->lingering.seen[i];
        if (seen->edge == fresh.edge && seen->calls == fresh.calls) {
            fresh = *seen;
            is_long = true;
        }
    }
    if (is_long)
        keep(thread, &fresh, offset);
    return fresh;
}

void dwell_lingering_observe(struct dwell_thread *thread, struct dwell_frame *frame,
                             uintptr_t address, uint64_t interval_ns, uint64_t wait_ns)
{
    /* Nothing tells when in the interval a call began, except that it was before its wait. */
    uint64_t start_ns = thread->record->stamp_ns - (wait_ns ? wait_ns : interval_ns / 2);
    bool has_waited = wait_ns >= SHORTEST_WAIT_NS;
    struct dwell_sighting now[DWELL_MOST_LINGERING];
    size_t count = 0;
    struct dwell_edge *leaf = address ? find_leaf(frame, address) : NULL;
    if (leaf)
        now[count++] = sight(thread, (struct dwell_sighting){.edge = leaf, .start_ns = start_ns},
                             has_waited, (uint32_t)(address - leaf->site));
    for (int i = 0; i < MOST_FRAMES && count < DWELL_MOST_LINGERING && !dwell_frame_is_root(frame);
         i++) {
        /* The calls of a recursion cannot be told apart by their edge. */
        bool is_single = !(frame->edge->node->flags & DWELL_EDGE_RECURSIVE);
        if (is_single && !(frame->position & DWELL_FRAME_TIMED) &&
            !(frame->edge->flags & DWELL_EDGE_MERGED))
            now[count++] =
                sight(thread, (struct dwell_sighting){.edge = frame->edge, .start_ns = start_ns},
                      has_waited, 0);
        frame = dwell_frame_below(frame);
    }
    for (size_t i = 0; i < DWELL_MOST_LINGERING; i++)
        thread->lingering.seen[i] = i < count ? now[i] : (struct dwell_sighting){0};
}
