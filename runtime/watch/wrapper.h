/* SPDX-License-Identifier: MIT
 *
 * What the wrappers of libc's functions share. With DWELL_WRAP_AT_LINK they are built for a static
 * program, where the linker's --wrap leads to them and on to the real functions. */
#ifndef DWELL_WRAPPER_H
#define DWELL_WRAPPER_H

#include "dwell_watched.h"
#include "thread.h"

/* Every watched function takes at most six integers or pointers, and returns one or nothing. On
 * the supported processors one such type can pass on a call of any of them. */
typedef long dwell_passed_on(long, long, long, long, long, long);

#ifdef DWELL_WRAP_AT_LINK
#define DWELL_WRAPPER_NAME(name) "__wrap_" #name
#define DWELL_DECLARE_REAL(name, _) dwell_passed_on __real_##name;
#define DWELL_REAL(name) __real_##name
#else
#define DWELL_WRAPPER_NAME(name) #name
#define DWELL_DECLARE_REAL(name, _) \
    extern dwell_passed_on *dwell_real_##name __attribute__((visibility("hidden")));
#define DWELL_REAL(name)                                 \
    (dwell_likely(dwell_real_##name) ? dwell_real_##name \
                                     : (dwell_find_real_functions(), dwell_real_##name))
__attribute__((constructor(101))) void dwell_find_real_functions(void);
#endif

DWELL_WATCHED(DWELL_DECLARE_REAL)

/* Starts a wrapper, whose arguments are a to f. The program's own function of that name wins. */
#define DWELL_WRAPPER(name)                                              \
    DWELL_EXPORT __attribute__((weak))                                   \
    dwell_passed_on dwell_wrap_##name __asm__(DWELL_WRAPPER_NAME(name)); \
    DWELL_HOOK_CODE long dwell_wrap_##name(long a, long b, long c, long d, long e, long f)

#define DWELL_PASS_ON(name) DWELL_REAL(name)(a, b, c, d, e, f)

/* Where the running wrapper's return address lies. */
#define DWELL_WRAPPER_POSITION() ((uintptr_t)__builtin_dwarf_cfa() - sizeof(uintptr_t))

/* Calls `real`, and charges any waiting in it to the caller at `position`, as being of `kind`. */
long dwell_call_waiting(long a, long b, long c, long d, long e, long f, dwell_passed_on *real,
                        enum dwell_wait_kind kind, uintptr_t position);

#define DWELL_PASS_ON_WAITING(name, kind) \
    dwell_call_waiting(a, b, c, d, e, f, DWELL_REAL(name), kind, DWELL_WRAPPER_POSITION())

#endif
