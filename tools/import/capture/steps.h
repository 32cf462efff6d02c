/* Reads a thread's items; see enum dwell_step_item. */
#ifndef CAPTURE_STEPS_H
#define CAPTURE_STEPS_H

#include <glib.h>
#include <stdbool.h>

#include "dwell_recording.h"

/* The places of an item's numbers. */
enum { STEP_GROUP_ID, STEP_GROUP_SIZE, STEP_GROUP_SCOPE };
enum { STEP_WORK_EDGE, STEP_WORK_NS };
enum { STEP_REMOTE_RANK, STEP_REMOTE_IN, STEP_REMOTE_OUT };
enum {
    STEP_COMPUTE,
    STEP_COMMUNICATION,
    STEP_IN,
    STEP_OUT,
    STEP_EDGE,
    STEP_ARRIVAL,
    STEP_DURATION
};

struct step_item {
    enum dwell_step_item kind;
    uint64_t numbers[DWELL_STEP_MOST_NUMBERS];
};

/* Moves `*at` past the item. False at the end, and where no whole item is. */
bool steps_next(const uint8_t **at, const uint8_t *end, struct step_item *item);

/* The index of the edge at that distance in bytes from the thread's root; or NONE. */
typedef int steps_finder(uint64_t distance, const void *data);

/* Appends a chunk's items, with indices for edges. False if it has one that cannot be right. */
bool steps_append(GByteArray *steps, const struct dwell_chunk *chunk, steps_finder *find,
                  const void *data);

#endif
