/* A GHashTable from a pair of indices to an index. */
#ifndef BASE_PAIR_MAP_H
#define BASE_PAIR_MAP_H

#include "base/hash.h"

/* No index. It is allowed in a key. */
#define NONE (-1)

G_STATIC_ASSERT(sizeof(gpointer) >= 2 * sizeof(int));

static inline gpointer pair_map_key(int first, int second)
{
    return GSIZE_TO_POINTER((guint)first * ((gsize)1 << 32) + (guint)second);
}

static inline GHashTable *pair_map_new(void)
{
    return g_hash_table_new(hash_word, NULL);
}

/* NONE if it is not there. */
static inline int pair_map_get(GHashTable *map, int first, int second)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(map, pair_map_key(first, second))) - 1;
}

static inline void pair_map_set(GHashTable *map, int first, int second, int value)
{
    g_hash_table_insert(map, pair_map_key(first, second), GINT_TO_POINTER(value + 1));
}

#endif
