/* Binary search. */
#ifndef BASE_SEARCH_H
#define BASE_SEARCH_H

#include <glib.h>

/* The index of the first element of a sorted array for which `compare(element, key)` is not
 * negative; or its length. */
static inline guint search_lower_bound(const GArray *array, gconstpointer key, GCompareFunc compare)
{
    size_t size = g_array_get_element_size((GArray *)array);
    guint low = 0;
    for (guint high = array->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (compare(array->data + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
