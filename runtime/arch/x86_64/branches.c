/* SPDX-License-Identifier: MIT */
#include "branches.h"

#include "arch.h"

enum {
    PREFIX_BND = 0xf2,
    PREFIX_NOTRACK = 0x3e,
    PREFIX_CS = 0x2e,
    REX_B = 1,
    REX_X = 2,
    GROUP_5 = 0xff,
    GROUP_5_JUMP = 4,
    MODRM_JUMP_RIP_RELATIVE = 0x25,
    ENDBR64 = (int)0xfa1e0ff3,
};

DWELL_INLINE uintptr_t short_displacement(const uint8_t *byte)
{
    return (uintptr_t)(intptr_t)(int8_t)*byte;
}

DWELL_INLINE const uint8_t *skip_prefixes(const uint8_t *code)
{
    while (*code == PREFIX_BND || *code == PREFIX_NOTRACK || *code == PREFIX_CS)
        code++;
    return code;
}

/* The address of the memory operand whose ModRM byte is at `code`. */
DWELL_INLINE uintptr_t operand_address(const uint8_t *code, unsigned rex,
                                       const uintptr_t registers[16])
{
    enum { HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
    unsigned mode = *code >> 6;
    unsigned base = *code++ & 7;
    uintptr_t address = 0;
    if (base == HAS_SIB) {
        unsigned index = (*code >> 3 & 7) | (rex & REX_X ? 8 : 0);
        if (index != NO_INDEX)
            address = registers[index] << (*code >> 6);
        base = *code++ & 7;
    } else if (mode == 0 && base == NO_BASE) {
        address = (uintptr_t)(code + 4);
    }
    if (mode == 0 && base == NO_BASE)
        return address + dwell_x86_displacement(code);
    address += registers[base | (rex & REX_B ? 8 : 0)];
    if (mode == 0)
        return address;
    return address + (mode == 1 ? short_displacement(code) : dwell_x86_displacement(code));
}

DWELL_HOOK_CODE uintptr_t dwell_x86_jump_target(const uint8_t *code, const uintptr_t registers[16])
{
    code = skip_prefixes(code);
    if (*code == DWELL_X86_JUMP)
        return (uintptr_t)(code + 5) + dwell_x86_displacement(code + 1);
    if (*code == DWELL_X86_SHORT_JUMP)
        return (uintptr_t)(code + 2) + short_displacement(code + 1);
    unsigned rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
    if (*code++ != GROUP_5 || (*code >> 3 & 7) != GROUP_5_JUMP)
        return 0;
    if (*code >> 6 == 3)
        return registers[(*code & 7) | (rex & REX_B ? 8 : 0)];
    return *(const uintptr_t *)operand_address(code, rex, registers);
}

DWELL_HOOK_CODE uintptr_t dwell_arch_follow_stub(uintptr_t code)
{
    const uint8_t *stub = (const uint8_t *)code;
    if (*stub == (uint8_t)ENDBR64 && (int)dwell_x86_displacement(stub) == ENDBR64)
        stub += 4;
    stub = skip_prefixes(stub);
    if (stub[0] != GROUP_5 || stub[1] != MODRM_JUMP_RIP_RELATIVE)
        return code;
    return *(const uintptr_t *)(stub + 6 + dwell_x86_displacement(stub + 2));
}

DWELL_HOOK_CODE uintptr_t dwell_arch_call_target(uintptr_t return_address)
{
    /* The page before may be unmapped, where the caller is a trampoline. */
    if (return_address % DWELL_SMALLEST_PAGE < 5)
        return 0;
    const uint8_t *call = (const uint8_t *)return_address - 5;
    return *call == DWELL_X86_CALL ? return_address + dwell_x86_displacement(call + 1) : 0;
}

bool dwell_arch_follows_system_call(uintptr_t address)
{
    const uint8_t *next = (const uint8_t *)address;
    return next[-2] == 0x0f && next[-1] == 0x05;
}

/* movq $SYS_rt_sigreturn, %rax; syscall */
const ucontext_t *dwell_arch_signal_context(const struct dwell_registers *registers)
{
    static const uint8_t signal_return[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
    for (size_t i = 0; i < sizeof signal_return; i++)
        if (((const uint8_t *)registers->address)[i] != signal_return[i])
            return NULL;
    return (const ucontext_t *)registers->stack;
}

bool dwell_arch_has_no_prologue(uintptr_t start, uintptr_t end)
{
    (void)start, (void)end;
    return false;
}
