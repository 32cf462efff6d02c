/* SPDX-License-Identifier: MIT
 * Decoding of the few jump instructions that compilers put after a hook. */
#ifndef DWELL_BRANCHES_H
#define DWELL_BRANCHES_H

#include <stdint.h>

#include "compiler.h"

enum { DWELL_X86_CALL = 0xe8, DWELL_X86_JUMP = 0xe9, DWELL_X86_SHORT_JUMP = 0xeb };

/* Reads a 32-bit displacement. */
DWELL_INLINE uintptr_t dwell_x86_displacement(const uint8_t *bytes)
{
    typedef int32_t unaligned __attribute__((aligned(1), may_alias));
    return (uintptr_t)(intptr_t)(*(const unaligned *)bytes);
}

/* Where the instruction at `code` jumps to, given the registers in the order of their encoding.
 * Zero if it returns, or is no jump. */
uintptr_t dwell_x86_jump_target(const uint8_t *code, const uintptr_t registers[16]);

#endif
