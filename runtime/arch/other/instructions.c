/* SPDX-License-Identifier: MIT
 * No instruction is decoded, so samples in stubs and at the sites of hooks count as the caller's.
 */
#include "arch.h"

uintptr_t dwell_arch_follow_stub(uintptr_t code)
{
    return code;
}

uintptr_t dwell_arch_call_target(uintptr_t return_address)
{
    (void)return_address;
    return 0;
}

bool dwell_arch_follows_system_call(uintptr_t address)
{
    (void)address;
    return false;
}

const ucontext_t *dwell_arch_signal_context(const struct dwell_registers *registers)
{
    (void)registers;
    return NULL;
}

bool dwell_arch_has_no_prologue(uintptr_t start, uintptr_t end)
{
    (void)start, (void)end;
    return false;
}
