/* Address ranges that can be searched. */
#ifndef SYMBOLS_RANGES_H
#define SYMBOLS_RANGES_H

#include <glib.h>

/* The first member of each element of a searchable array. */
struct range {
    guint64 start;
    guint64 end;
};

/* Keeps the order of ranges that start together. */
void ranges_sort(GArray *ranges);

/* How many start at or below `address`. */
guint ranges_count_up_to(GArray *ranges, guint64 address);

/* The last range that starts at or below `address`, if it holds the address; otherwise null. */
void *ranges_find(GArray *ranges, guint64 address);

#endif
