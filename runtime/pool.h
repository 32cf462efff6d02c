/* SPDX-License-Identifier: MIT
 *
 * Things that threads take, give back and take again. They are never freed, and stay on the pool's
 * list while they are taken. Safe in any thread, in a signal handler and across a fork. */
#ifndef DWELL_POOL_H
#define DWELL_POOL_H

#include <stdbool.h>
#include <stddef.h>

/* The first member of each thing. */
struct dwell_pooled {
    struct dwell_pooled *next;
    unsigned is_taken;
};

struct dwell_pool {
    struct dwell_pooled *first;
    unsigned spares;
};

/* Null if all are taken. */
void *dwell_pool_take(struct dwell_pool *pool);

/* The same, but makes a zeroed one of that size if it must. Null without memory. */
void *dwell_pool_obtain(struct dwell_pool *pool, size_t size);

/* Adds a new thing, as taken. */
void dwell_pool_add(struct dwell_pool *pool, struct dwell_pooled *thing);

void dwell_pool_give_back(struct dwell_pool *pool, struct dwell_pooled *thing);

/* The start of the list. */
static inline void *dwell_pool_first(const struct dwell_pool *pool)
{
    return __atomic_load_n(&pool->first, __ATOMIC_ACQUIRE);
}

#endif
