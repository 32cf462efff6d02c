/* SPDX-License-Identifier: MIT */
#include "pool.h"

#include "memory.h"

void *dwell_pool_take(struct dwell_pool *pool)
{
    for (struct dwell_pooled *thing = dwell_pool_first(pool);
         thing && __atomic_load_n(&pool->spares, __ATOMIC_RELAXED); thing = thing->next) {
        if (!thing->is_taken && !__atomic_exchange_n(&thing->is_taken, true, __ATOMIC_ACQUIRE)) {
            __atomic_fetch_sub(&pool->spares, 1, __ATOMIC_RELAXED);
            return thing;
        }
    }
    return NULL;
}

void dwell_pool_add(struct dwell_pool *pool, struct dwell_pooled *thing)
{
    thing->is_taken = true;
    thing->next = dwell_pool_first(pool);
    while (!__atomic_compare_exchange_n(&pool->first, &thing->next, thing, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

void *dwell_pool_obtain(struct dwell_pool *pool, size_t size)
{
    struct dwell_pooled *thing = dwell_pool_take(pool);
    if (!thing && (thing = dwell_memory_take(size)))
        dwell_pool_add(pool, thing);
    return thing;
}

void dwell_pool_give_back(struct dwell_pool *pool, struct dwell_pooled *thing)
{
    __atomic_fetch_add(&pool->spares, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&thing->is_taken, false, __ATOMIC_RELEASE);
}
