/* SPDX-License-Identifier: MIT */
#include "stack.h"

#include "output.h"

/* Most threads stay shallow. Calls across a boundary are slow, so later chunks are large. */
enum { FIRST_SLOTS = 24, MAIN_SLOTS = 256, LATER_SLOTS = 1024 };

/* Returns the first boundary. Every slot gets an edge, which the fast path reads unchecked. */
static struct dwell_frame *create_chunk(struct dwell_thread_record *record, struct dwell_edge *root,
                                        size_t count, struct dwell_frame *below)
{
    struct dwell_frame *slots = dwell_output_chunk(DWELL_CHUNK_FRAMES, record, count * sizeof *slots);
    if (!slots)
        return NULL;
    for (size_t i = 0; i < count; i++)
        slots[i].edge = root;
    slots[0].position = slots[count - 1].position = DWELL_FRAME_BOUNDARY;
    slots[0].link = below;
    return slots;
}

bool dwell_stack_create(struct dwell_thread_record *record, struct dwell_edge *root)
{
    bool is_main = record->tid == dwell_header->pid;
    record->frames = create_chunk(record, root, is_main ? MAIN_SLOTS : FIRST_SLOTS, NULL);
    if (!record->frames)
        return false;
    dwell_self.top = record->frames + 1;
    dwell_self.top->position = DWELL_ROOT_POSITION;
    return true;
}

struct dwell_frame *dwell_stack_cross(struct dwell_thread_record *record, struct dwell_frame *end)
{
    if (!end->link)
        end->link = create_chunk(record, record->root, LATER_SLOTS, end - 1);
    return end->link ? end->link + 1 : NULL;
}
