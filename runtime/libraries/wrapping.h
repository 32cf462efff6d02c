/* SPDX-License-Identifier: MIT
 * What the wrappers share that the linker's --wrap leads to. */
#ifndef DWELL_WRAPPING_H
#define DWELL_WRAPPING_H

#include "dwell_exchange.h"

/* A wrapped function takes at most eight integers or pointers, and returns one or nothing. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h
#define ARGUMENTS a, b, c, d, e, f, g, h

/* The statements after `flags` run if `call` is being recorded. */
#define WRAP(name, flags, ...)                            \
    long __real_##name(PARAMETERS);                       \
    long __wrap_##name(PARAMETERS)                        \
    {                                                     \
        struct dwell_exchange call;                       \
        dwell_exchange_begin(&call, flags, DWELL_HERE()); \
        long result = __real_##name(ARGUMENTS);           \
        if (call.thread) {                                \
            __VA_ARGS__;                                  \
        }                                                 \
        dwell_exchange_end(&call);                        \
        return result;                                    \
    }

#endif
