/* SPDX-License-Identifier: MIT
 *
 * The adapter for the hook of -pg, which is called after the prologue. GCC passes the function's
 * return address and may keep no frame pointer; Clang passes nothing and keeps one. The prologue
 * tells which it is. */
#include "calls.h"
#include "fast.h"
#include "hook.h"
#include "instructions.h"

enum { STACK_ALIGNMENT = 16 };

DWELL_INLINE uintptr_t word_at(uintptr_t base, intptr_t offset)
{
    return *(const uintptr_t *)(base + (uintptr_t)offset);
}

DWELL_INLINE uintptr_t find_base(const struct dwell_riscv_prologue *prologue, uintptr_t sp,
                                 uintptr_t s0, uintptr_t return_address)
{
    if (prologue->s0_value >= 0)
        return s0 - (uintptr_t)prologue->s0_value;
    uintptr_t base = sp - (uintptr_t)prologue->sp_value;
    while (!prologue->sp_is_known && word_at(base, prologue->return_offset) != return_address)
        base += STACK_ALIGNMENT;
    return base;
}

DWELL_EXPORT DWELL_HOOK_CODE void _mcount(uintptr_t return_address)
{
    uintptr_t site = (uintptr_t)__builtin_return_address(0);
    if (dwell_fast_is_twin(site))
        return;
    uintptr_t position = DWELL_CALLER_POSITION();
    uintptr_t s0 = ((const uintptr_t *)__builtin_frame_address(0))[-2];
    struct dwell_riscv_prologue prologue;
    if (dwell_riscv_read_prologue(site, &prologue)) {
        uintptr_t base = find_base(&prologue, position, s0, return_address);
        position = base + (uintptr_t)prologue.return_offset;
        return_address = word_at(position, 0);
        if (prologue.s0_offset >= 0)
            s0 = word_at(base, prologue.s0_offset);
    } else {
        /* Under -msave-restore. The hook's own return address stands in, to be found in place. */
        position -= sizeof(uintptr_t);
        return_address = site;
    }
    if (!dwell_fast_enter_only(dwell_slot_key_of(site), position, &return_address, position, 0))
        dwell_calls_enter(&(struct dwell_call){.hook = DWELL_HOOK_MCOUNT,
                                               .function = site,
                                               .site = site,
                                               .position = position,
                                               .return_address = return_address,
                                               .key = dwell_slot_key_of(site),
                                               .caller_position = s0 - sizeof(uintptr_t)});
}

DWELL_PUBLISH_HOOK(_mcount)
