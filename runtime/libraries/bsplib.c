/* SPDX-License-Identifier: MIT
 *
 * BSPlib, of any make. This is compiled once for each function, which the build names.
 *
 * Makes disagree on whether sizes are int or size_t. Their low 32 bits are the same. */
#define IS_THE_LIBRARY (bsp_pid && bsp_nprocs)
#include "wrapping.h"

/* Another bsp_sync need have nothing to do with BSPlib. */
int bsp_pid(void) __attribute__((weak));
int bsp_nprocs(void) __attribute__((weak));

static inline int introduce(struct dwell_exchange *call)
{
    int size = bsp_nprocs();
    if (size > 0)
        dwell_exchange_set_rank(call, (uint32_t)bsp_pid(), (uint32_t)size);
    return size > 0 ? size : 0;
}

#define WRAP_MOVE(name, way, bytes)                 \
    WRAP(name, DWELL_EXCHANGE_OPAQUE,               \
         if (introduce(&call)) dwell_exchange_move( \
             &call, way, (struct dwell_peers){(uint32_t)a, 1, 1}, (uint32_t)(bytes)))

#if defined(WRAPS_bsp_sync)
WRAP(bsp_sync, DWELL_EXCHANGE_OPAQUE | DWELL_EXCHANGE_MAY_MEET,
     call.group = (struct dwell_group){0, (uint32_t)introduce(&call), DWELL_SCOPE_RANKS})
#elif defined(WRAPS_bsp_put)
WRAP_MOVE(bsp_put, DWELL_WAY_PUT, e)
#elif defined(WRAPS_bsp_hpput)
WRAP_MOVE(bsp_hpput, DWELL_WAY_PUT, e)
#elif defined(WRAPS_bsp_get)
WRAP_MOVE(bsp_get, DWELL_WAY_GOT, e)
#elif defined(WRAPS_bsp_hpget)
WRAP_MOVE(bsp_hpget, DWELL_WAY_GOT, e)
#elif defined(WRAPS_bsp_send)
WRAP_MOVE(bsp_send, DWELL_WAY_PUT, d)
#elif defined(WRAPS_bsp_hpsend)
WRAP_MOVE(bsp_hpsend, DWELL_WAY_PUT, d)
#endif
