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

/* Where the function has saved its return address. */
DWELL_INLINE const uintptr_t *find_saved(const struct dwell_riscv_prologue *prologue, uintptr_t sp,
                                         uintptr_t s0, uintptr_t return_address)
{
    bool has_s0 = prologue->s0_value > prologue->return_offset;
    uintptr_t base =
        has_s0 ? s0 - (uintptr_t)prologue->s0_value : sp - (uintptr_t)prologue->sp_value;
    const uintptr_t *saved = (const uintptr_t *)(base + (uintptr_t)prologue->return_offset);
    while (!has_s0 && !prologue->sp_is_known && *saved != return_address)
        saved += STACK_ALIGNMENT / sizeof *saved;
    return saved;
}

DWELL_EXPORT DWELL_HOOK_CODE void _mcount(uintptr_t return_address)
{
    uintptr_t site = (uintptr_t)__builtin_return_address(0);
    if (dwell_fast_is_twin(site))
        return;
    uintptr_t position = DWELL_CALLER_POSITION();
    struct dwell_riscv_prologue prologue;
    if (dwell_riscv_read_prologue(site, &prologue)) {
        position = (uintptr_t)find_saved(&prologue, position, DWELL_CALLER_FRAME_POINTER(),
                                         return_address);
        return_address = *(const uintptr_t *)position;
    } else {
        return_address = 0; /* -msave-restore */
    }
    if (!dwell_fast_enter_only(dwell_slot_key_of(site), position, &return_address, position, 0))
        dwell_calls_enter(&(struct dwell_call){.hook = DWELL_HOOK_MCOUNT,
                                               .function = site,
                                               .site = site,
                                               .position = position,
                                               .return_address = return_address,
                                               .key = dwell_slot_key_of(site)});
}

DWELL_PUBLISH_HOOK(_mcount)
