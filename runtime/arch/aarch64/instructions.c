/* SPDX-License-Identifier: MIT
 * Decoding of calls, linkage-table stubs and system calls. */
#include <signal.h>

#include "arch.h"

static uint32_t field(uint32_t word, int lowest, int count)
{
    return word >> lowest & ((1U << count) - 1);
}

static intptr_t signed_field(uint32_t word, int lowest, int count)
{
    return (int32_t)(word << (32 - lowest - count)) >> (32 - count);
}

static bool is_direct_call(uint32_t word)
{
    return (word & 0xfc000000) == 0x94000000;
}

/* adrp x16, PAGE; ldr x17, [x16, #OFFSET]; add x16, x16, #OFFSET; br x17 */
DWELL_HOOK_CODE __attribute__((flatten)) uintptr_t dwell_arch_follow_stub(uintptr_t code)
{
    enum { BTI_C = (int)0xd503245f };
    const uint32_t *stub = (const uint32_t *)(code & ~(uintptr_t)3);
    stub += *stub == (uint32_t)BTI_C;
    if ((stub[0] & 0x9f00001f) != 0x90000010 || (stub[1] & 0xffc003ff) != 0xf9400211 ||
        (stub[2] & 0xffc003ff) != 0x91000210)
        return code;
    intptr_t pages = signed_field(stub[0], 5, 19) * 4 + field(stub[0], 29, 2);
    uintptr_t page = ((uintptr_t)stub & ~(uintptr_t)4095) + (uintptr_t)pages * 4096;
    return ((const uintptr_t *)page)[field(stub[1], 10, 12)];
}

DWELL_HOOK_CODE __attribute__((flatten)) uintptr_t dwell_arch_call_target(uintptr_t return_address)
{
    if (return_address % 4)
        return 0;
    const uint32_t *call = (const uint32_t *)return_address - 1;
    return is_direct_call(*call) ? (uintptr_t)(call + signed_field(*call, 0, 26)) : 0;
}

bool dwell_arch_follows_system_call(uintptr_t address)
{
    return address % 4 == 0 && ((const uint32_t *)address)[-1] == 0xd4000001;
}

/* mov x8, #SYS_rt_sigreturn; svc 0 */
const ucontext_t *dwell_arch_signal_context(const struct dwell_registers *registers)
{
    bool is_return = registers->address % 4 == 0 &&
                     *(const uint32_t *)registers->address == 0xd2801168 &&
                     dwell_arch_follows_system_call(registers->address + 8);
    return is_return ? (const ucontext_t *)(registers->stack + sizeof(siginfo_t)) : NULL;
}

bool dwell_arch_has_no_prologue(uintptr_t start, uintptr_t end)
{
    (void)start, (void)end;
    return false;
}
