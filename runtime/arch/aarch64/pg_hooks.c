/* SPDX-License-Identifier: MIT
 * The adapter for the hook of -pg, which is called after a prologue that saves a frame record. */
#include "calls.h"
#include "fast.h"
#include "hook.h"

DWELL_EXPORT DWELL_HOOK_CODE void _mcount(void)
{
    uintptr_t site = (uintptr_t)__builtin_return_address(0);
    const uintptr_t *record = (const uintptr_t *)DWELL_CALLER_FRAME_POINTER();
    uintptr_t position = (uintptr_t)&record[1], caller_position = record[0] + sizeof(uintptr_t);
    uintptr_t return_address = dwell_arch_plain_address(record[1]);
    /* GCC keeps the record at the bottom of a frame, so an earlier call's may lie above it. */
    if (dwell_fast_is_twin(site) ||
        dwell_fast_enter_only(dwell_slot_key_of(site), position, &return_address,
                              caller_position > position ? caller_position - 1 : position,
                              caller_position))
        return;
    dwell_calls_enter(&(struct dwell_call){.hook = DWELL_HOOK_MCOUNT,
                                           .function = site,
                                           .site = site,
                                           .position = position,
                                           .return_address = return_address,
                                           .key = dwell_slot_key_of(site),

                                           .caller_position = caller_position});
}

DWELL_PUBLISH_HOOK(_mcount)
