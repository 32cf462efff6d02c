/* SPDX-License-Identifier: MIT
 *
 * What the wrappers of libc's functions share.
 *
 * They take just the calls that were linked to glibc, so a function or variable of the program's
 * own keeps its name. interpose.c and redirect.c are the two ways in which calls get to them. */
#ifndef DWELL_WRAPPER_H
#define DWELL_WRAPPER_H

#include "thread.h"
#include "watched.h"

/* A watched function takes at most six integers or pointers, and returns one or nothing. On
 * the supported processors one such type can pass on a call of any of them. */
typedef long dwell_passed_on(long, long, long, long, long, long);

#define DWELL_DECLARE_REAL(name, _) \
    extern dwell_passed_on *dwell_real_##name __attribute__((visibility("hidden")));
DWELL_WATCHED(DWELL_DECLARE_REAL)

#ifdef DWELL_IN_EXECUTABLE
#define DWELL_REAL(name) dwell_real_##name
#define DWELL_PUBLISH(name)
#else
#include "versions.h"
__attribute__((constructor(101))) void dwell_find_real_functions(void);
#define DWELL_REAL(name)                                 \
    (dwell_likely(dwell_real_##name) ? dwell_real_##name \
                                     : (dwell_find_real_functions(), dwell_real_##name))
#define DWELL_PUBLISH(name)         \
    __asm__(DWELL_VERSIONS_##name); \
    DWELL_EXPORT
#endif

/* Starts a wrapper, whose arguments are a to f. */
#define DWELL_WRAPPER(name) \
    DWELL_PUBLISH(name)     \
    DWELL_HOOK_CODE long dwell_wrap_##name(long a, long b, long c, long d, long e, long f)

#define DWELL_PASS_ON(name) DWELL_REAL(name)(a, b, c, d, e, f)

/* The same with eight. Any further ones are on the stack, and a tail call passes them on. */
#define DWELL_LONG_WRAPPER(name)                                                                   \
    DWELL_PUBLISH(name)                                                                            \
    DWELL_HOOK_CODE long dwell_wrap_##name(long a, long b, long c, long d, long e, long f, long g, \
                                           long h)
#define DWELL_PASS_ON_LONG(name)                                                                  \
    ((long (*)(long, long, long, long, long, long, long, long))(void (*)(void))DWELL_REAL(name))( \
        a, b, c, d, e, f, g, h)

/* Where the running wrapper was called. The position is that of a return address on the stack. */
#define DWELL_WRAPPER_SPOT()                                          \
    ((struct dwell_spot){DWELL_CALLER_POSITION() - sizeof(uintptr_t), \
                         (uintptr_t)__builtin_return_address(0)})

/* Calls `real`, and charges any waiting in it to the caller at `spot`, as being of `kind`. */
long dwell_call_waiting(long a, long b, long c, long d, long e, long f, dwell_passed_on *real,
                        enum dwell_wait_kind kind, struct dwell_spot spot);

#define DWELL_PASS_ON_WAITING(name, kind) \
    dwell_call_waiting(a, b, c, d, e, f, DWELL_REAL(name), kind, DWELL_WRAPPER_SPOT())

#endif
