/* SPDX-License-Identifier: MIT */
#include "stack.h"

#include "output.h"

/* Calls across a boundary are slow, so a process's first threads start with many places. If it has
 * more, they are likely to be brief and shallow. */
enum { FEW_PLACES = 12, MANY_PLACES = 192, LATER_PLACES = 512, FIRST_THREADS = 256 };

static struct dwell_edge no_edge;

struct dwell_frame dwell_no_frame = {.slots = dwell_no_slots, .edge = &no_edge};

/* Returns the first boundary. Every place gets an edge and slots, which fast paths read unchecked.
 */
static struct dwell_frame *create_chunk(struct dwell_thread_record *record, struct dwell_edge *root,
                                        size_t count, struct dwell_frame *below)
{
    struct dwell_frame *places =
        dwell_output_chunk(DWELL_CHUNK_FRAMES, record, count * sizeof *places);
    if (!places)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        places[i].edge = root;
        places[i].slots = dwell_no_slots;
    }
    places[0].position = places[count - 1].position = DWELL_FRAME_BOUNDARY;
    places[0].link = below;
    return places;
}

bool dwell_stack_create(struct dwell_thread_record *record, struct dwell_edge *root)
{
    static uint64_t threads;
    bool is_roomy = record->tid == dwell_header->pid || (record->tid && threads++ < FIRST_THREADS);
    record->frames = create_chunk(record, root, is_roomy ? MANY_PLACES : FEW_PLACES, NULL);
    if (!record->frames)
        return false;
    dwell_self.top = record->frames + 1;
    dwell_self.top->position = DWELL_ROOT_POSITION;
    return true;
}

struct dwell_frame *dwell_stack_create_aside(struct dwell_thread_record *record)
{
    struct dwell_frame *places = create_chunk(record, record->root, FEW_PLACES, NULL);
    if (places)
        places[1].position = DWELL_ROOT_POSITION;
    return places ? places + 1 : NULL;
}

struct dwell_frame *dwell_stack_cross(struct dwell_thread_record *record, struct dwell_frame *end)
{
    if (!end->link)
        end->link = create_chunk(record, record->root, LATER_PLACES, end - 1);
    return end->link ? end->link + 1 : NULL;
}

/* The next place that is no boundary; null at the end of the last chunk. */
static struct dwell_frame *place_above(struct dwell_frame *place)
{
    if ((++place)->position != DWELL_FRAME_BOUNDARY)
        return place;
    return place->link ? place->link + 1 : NULL;
}

struct dwell_frame *dwell_stack_find_top(const struct dwell_thread_record *record)
{
    struct dwell_frame *top = record->frames + 1;
    for (struct dwell_frame *next; (next = place_above(top)) && next->position;)
        top = next;
    return top;
}

struct dwell_frame *dwell_stack_outermost(const struct dwell_thread_record *record)
{
    return record->frames + (record->frames[2].position ? 2 : 1);
}

void dwell_stack_drop_slots(const struct dwell_thread_record *record)
{
    for (struct dwell_frame *place = record->frames + 1; place; place = place_above(place))
        place->slots = dwell_no_slots;
}
