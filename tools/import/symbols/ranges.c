#include "import/symbols/ranges.h"

#include "base/search.h"

static int compare_starts(gconstpointer a, gconstpointer b)
{
    const struct range *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

void ranges_sort(GArray *ranges)
{
    g_array_sort(ranges, compare_starts);
}

static struct range *range_at(GArray *ranges, guint index)
{
    return (struct range *)(ranges->data + (size_t)index * g_array_get_element_size(ranges));
}

static int is_later(gconstpointer range, gconstpointer address)
{
    return ((const struct range *)range)->start <= *(const guint64 *)address ? -1 : 1;
}

guint ranges_count_up_to(GArray *ranges, guint64 address)
{
    return search_lower_bound(ranges, &address, is_later);
}

void *ranges_find(GArray *ranges, guint64 address)
{
    guint count = ranges_count_up_to(ranges, address);
    return count && address < range_at(ranges, count - 1)->end ? range_at(ranges, count - 1) : NULL;
}
