#include "base/heap.h"

GArray *heap_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct heap_item));
}

void heap_push(GArray *heap, struct heap_item item)
{
    guint at = heap->len;
    struct heap_item *items = (struct heap_item *)g_array_set_size(heap, at + 1)->data;
    for (; at && items[(at - 1) / 2].key > item.key; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = item;
}

struct heap_item heap_pop(GArray *heap)
{
    struct heap_item *items = (struct heap_item *)heap->data;
    guint count = heap->len - 1, at = 0;
    struct heap_item least = items[0], last = items[count];
    for (guint child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && items[child + 1].key < items[child].key;
        if (items[child].key >= last.key)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    g_array_set_size(heap, count);
    return least;
}
