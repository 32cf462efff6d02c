/* A priority queue, in a GArray of struct heap_item. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <glib.h>
#include <stdint.h>

struct heap_item {
    int64_t key;
    int value;
    guint turn;
};

GArray *heap_new(void);
void heap_push(GArray *heap, struct heap_item item);

/* Takes out the item with the least key. There must be one. */
struct heap_item heap_pop(GArray *heap);

#endif
