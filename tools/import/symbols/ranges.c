#include "import/symbols/ranges.h"

static int compare_starts(gconstpointer a, gconstpointer b)
{
    const struct range *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

void ranges_sort(GArray *ranges)
{
    g_array_sort(ranges, compare_starts);
}

void *ranges_find(GArray *ranges, guint64 address)
{
    size_t size = g_array_get_element_size(ranges);
    struct range *found = NULL;
    for (size_t low = 0, high = ranges->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        struct range *candidate = (struct range *)(ranges->data + middle * size);
        if (candidate->start <= address) {
            found = candidate;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found && address < found->end ? found : NULL;
}
