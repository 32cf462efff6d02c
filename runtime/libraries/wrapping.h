/* SPDX-License-Identifier: MIT
 * What the wrappers share that the linker's --wrap leads to. */
#ifndef DWELL_WRAPPING_H
#define DWELL_WRAPPING_H

#include "dwell_exchange.h"

/* A wrapped function takes at most eight integers or pointers, and returns one or nothing. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h
#define ARGUMENTS a, b, c, d, e, f, g, h

/* Otherwise the function only has a wrapped one's name, and a tail call passes on whatever it takes
 * and returns. */
#ifndef IS_THE_LIBRARY
#define IS_THE_LIBRARY 1
#endif

/* The statements after `flags` run if `call` is being recorded. */
#define WRAP(name, flags, ...)                            \
    long __real_##name(PARAMETERS);                       \
    long __wrap_##name(PARAMETERS)                        \
    {                                                     \
        if (!(IS_THE_LIBRARY))                            \
            return __real_##name(ARGUMENTS);              \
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
