/* SPDX-License-Identifier: MIT
 * Decoding of calls, linkage-table stubs and prologues. */
#include "arch.h"

enum { LINK_REGISTER = 30, LONGEST_PROLOGUE = 64 };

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

static bool is_call(uint32_t word)
{
    return is_direct_call(word) || (word & 0xfffffc1f) == 0xd63f0000;
}

/* Any unconditional branch, a breakpoint, or padding. */
static bool ends_code(uint32_t word)
{
    return (word & 0x7c000000) == 0x14000000 || (word & 0xfe000000) == 0xd6000000 ||
           (word & 0xffe0001f) == 0xd4200000 || word == 0;
}

/* stp or str, through sp. */
static bool saves_link_register(uint32_t word)
{
    bool is_pair = (word & 0xfe4003e0) == 0xa80003e0, is_single = (word & 0xfec003e0) == 0xf80003e0;
    return ((is_pair || is_single) && field(word, 0, 5) == LINK_REGISTER) ||
           (is_pair && field(word, 10, 5) == LINK_REGISTER);
}

/* What `mov` has put in a register, within the few instructions before `code`; else zero. */
static size_t constant_in(uint32_t number, const uint32_t *code, const uint32_t *first)
{
    for (int i = 0; i < 4 && --code >= first; i++)
        if ((*code & 0xffe0001f) == (0xd2800000 | number))
            return field(*code, 5, 16);
    return 0;
}

static intptr_t stack_taken_by(const uint32_t *code, const uint32_t *first)
{
    uint32_t word = *code;
    intptr_t immediate = (intptr_t)field(word, 10, 12) << (field(word, 22, 1) * 12);
    if ((word & 0xff8003ff) == 0xd10003ff) /* sub sp, sp, #n */
        return immediate;
    if ((word & 0xff8003ff) == 0x910003ff) /* add sp, sp, #n */
        return -immediate;
    if ((word & 0xffe0ffff) == 0xcb2063ff) /* sub sp, sp, xn */
        return (intptr_t)constant_in(field(word, 16, 5), code, first);
    if ((word & 0xffc003e0) == 0xa98003e0 || (word & 0xffc003e0) == 0x6d8003e0) /* stp, [sp, #n]! */
        return -8 * signed_field(word, 15, 7);
    if ((word & 0xfbe00fe0) == 0xf8000fe0) /* str, [sp, #n]! */
        return -signed_field(word, 12, 9);
    return 0;
}

/* Goes back to the end of the function before. The page before is mapped too: ELF headers and
 * tables come before any code. */
size_t dwell_aarch64_frame_size(uintptr_t site)
{
    const uint32_t *code = (const uint32_t *)site, *first = code - LONGEST_PROLOGUE;
    intptr_t size = 0;
    bool is_in_prologue = false;
    while (--code >= first && !(ends_code(*code) && (is_in_prologue || !is_call(*code)))) {
        is_in_prologue |= saves_link_register(*code);
        size += stack_taken_by(code, first);
    }
    return is_in_prologue && size > 0 ? (size_t)size : 0;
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
