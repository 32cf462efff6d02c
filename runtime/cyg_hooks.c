/* SPDX-License-Identifier: MIT
 * Adapters for the hooks of -finstrument-functions, which are ordinary functions. */
#include "calls.h"
#include "fast.h"
#include "hook.h"

DWELL_HOOK_CODE __attribute__((noinline)) static void
enter_slowly(uintptr_t function, uintptr_t return_address, uintptr_t position, uintptr_t site)
{
    if (dwell_fast_enter_over_clone(dwell_slot_key_of(site), position, &return_address))
        return;
    struct dwell_call call = {.hook = DWELL_HOOK_CYG,
                              .function = function,
                              .site = site,
                              .key = dwell_slot_key_of(site),
                              .position = position,
                              .return_address = return_address};
    dwell_calls_enter(&call);
}

DWELL_EXPORT DWELL_HOOK_CODE void __cyg_profile_func_enter(void *function, void *call_site)
{
    uintptr_t position = DWELL_CALLER_POSITION();
    uintptr_t return_address = (uintptr_t)call_site;
    if (!dwell_fast_enter(dwell_slot_key_of((uintptr_t)__builtin_return_address(0)), position,
                          &return_address))
        enter_slowly((uintptr_t)function, return_address, position,
                     (uintptr_t)__builtin_return_address(0));
}

DWELL_EXPORT DWELL_HOOK_CODE void __cyg_profile_func_exit(void *function, void *call_site)
{
    if (!dwell_fast_exit((uintptr_t)function, DWELL_CALLER_POSITION(),
                         __builtin_return_address(0) == call_site))
        dwell_calls_exit(
            (uintptr_t)function, (uintptr_t)call_site,
            (struct dwell_spot){DWELL_CALLER_POSITION(), (uintptr_t)__builtin_return_address(0)});
}

DWELL_PUBLISH_HOOK(__cyg_profile_func_enter)
DWELL_PUBLISH_HOOK(__cyg_profile_func_exit)

/* A program linked with -pg calls these two. Taking them over keeps glibc from starting its
 * SIGPROF timer and from writing gmon.out. They are here so that any link which has a hook has
 * them too. */
DWELL_EXPORT void __monstartup(unsigned long low, unsigned long high)
{
    (void)low;
    (void)high;
}

DWELL_EXPORT void _mcleanup(void)
{
}
