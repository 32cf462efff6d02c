/* SPDX-License-Identifier: MIT
 * Decoding of calls, linkage-table stubs, prologues and system calls. */
#include "instructions.h"

#include <signal.h>

enum { RA = 1, LONGEST_LEAD = 16, LONGEST_PROLOGUE = 256, LONGEST_FUNCTION = 16384 };

/* The few instructions that matter in a prologue, in their long and their compressed forms. */
struct instruction {
    enum { OTHER, MOVES_SP, ADDS_T0_TO_SP, LOSES_SP, POINTS_S0, SAVES, SETS_T0, MOVES_T0 } kind;
    unsigned saved;
    intptr_t offset;
};

DWELL_INLINE uint32_t word_at(uintptr_t address)
{
    const uint16_t *halves = (const uint16_t *)address;
    return (*halves & 3) == 3 ? halves[0] | (uint32_t)halves[1] << 16 : *halves;
}

DWELL_INLINE uintptr_t after(uintptr_t address)
{
    return address + ((word_at(address) & 3) == 3 ? 4 : 2);
}

/* Moves `count` bits from position `from` to position `to`. */
DWELL_INLINE intptr_t bits(uint32_t word, int from, int count, int to)
{
    return (intptr_t)(word >> from & ((1U << count) - 1)) << to;
}

DWELL_INLINE intptr_t immediate(uint32_t word)
{
    return (int32_t)word >> 20;
}

DWELL_INLINE intptr_t upper_immediate(uint32_t word)
{
    return (int32_t)(word & 0xfffff000);
}

DWELL_INLINE struct instruction decode(uint32_t word)
{
    if ((word & 0xfffff) == 0x10113) /* addi sp, sp, n */
        return (struct instruction){MOVES_SP, 0, immediate(word)};
    if ((word & 0xffffef83) == 0x0101) /* c.addi sp, n */
        return (struct instruction){MOVES_SP, 0, bits(word, 2, 5, 0) - bits(word, 12, 1, 5)};
    if ((word & 0xffffef83) == 0x6101) /* c.addi16sp n */
        return (struct instruction){MOVES_SP, 0,
                                    bits(word, 6, 1, 4) + bits(word, 2, 1, 5) +
                                        bits(word, 5, 1, 6) + bits(word, 3, 2, 7) -
                                        bits(word, 12, 1, 9)};
    if (word == 0x510133 || word == 0x9116) /* add sp, sp, t0 */
        return (struct instruction){ADDS_T0_TO_SP, 0, 0};
    if ((word & 0xfdf) == 0x113 || (word & 0xffffef83) == 0x8102) /* arithmetic or a move, to sp */
        return (struct instruction){LOSES_SP, 0, 0};
    if ((word & 0xfffff) == 0x10413) /* addi s0, sp, n */
        return (struct instruction){POINTS_S0, 0, immediate(word)};
    if (word && !(word & 0xffffe01f)) /* c.addi4spn s0, n */
        return (struct instruction){POINTS_S0, 0,
                                    bits(word, 6, 1, 2) + bits(word, 5, 1, 3) +
                                        bits(word, 11, 2, 4) + bits(word, 7, 4, 6)};
    if ((word & 0x800ff07f) == 0x13023) /* sd r, n(sp) */
        return (struct instruction){SAVES, word >> 20 & 31,
                                    bits(word, 7, 5, 0) + bits(word, 25, 6, 5)};
    if ((word & 0xffffe003) == 0xe002) /* c.sdsp r, n */
        return (struct instruction){SAVES, word >> 2 & 31,
                                    bits(word, 10, 3, 3) + bits(word, 7, 3, 6)};
    if ((word & 0xfff) == 0x2b7) /* lui t0, n */
        return (struct instruction){SETS_T0, 0, upper_immediate(word)};
    if ((word & 0xffffef83) == 0x6281) /* c.lui t0, n */
        return (struct instruction){SETS_T0, 0, bits(word, 2, 5, 12) - bits(word, 12, 1, 17)};
    if ((word & 0xffff7) == 0x28293) /* addi t0, t0, n; or addiw */
        return (struct instruction){MOVES_T0, 0, immediate(word)};
    if ((word & 0xffffcf83) == 0x0281) /* their compressed forms */
        return (struct instruction){MOVES_T0, 0, bits(word, 2, 5, 0) - bits(word, 12, 1, 5)};
    return (struct instruction){OTHER, 0, 0};
}

DWELL_INLINE void follow(struct dwell_riscv_prologue *prologue, struct instruction instruction)
{
    bool is_at_base = prologue->sp_is_known && !prologue->sp_value;
    prologue->sp_is_known &= instruction.kind != LOSES_SP && instruction.kind != ADDS_T0_TO_SP;
    if (instruction.kind == MOVES_SP)
        prologue->sp_value += instruction.offset;
    else if (instruction.kind == ADDS_T0_TO_SP)
        prologue->sp_value += prologue->t0_value;
    else if (instruction.kind == SETS_T0)
        prologue->t0_value = instruction.offset;
    else if (instruction.kind == MOVES_T0)
        prologue->t0_value += instruction.offset;
    else if (is_at_base && instruction.kind == POINTS_S0)
        prologue->s0_value = instruction.offset;
    else if (is_at_base && instruction.saved == RA && prologue->return_offset < 0)
        prologue->return_offset = instruction.offset;
}

/* False unless an instruction ends at `end`. */
DWELL_INLINE bool read_range(uintptr_t start, uintptr_t end, intptr_t t0_value,
                             struct dwell_riscv_prologue *prologue)
{
    *prologue = (struct dwell_riscv_prologue){
        .return_offset = -1, .s0_value = -1, .t0_value = t0_value, .sp_is_known = true};
    for (; start < end; start = after(start))
        follow(prologue, decode(word_at(start)));
    return start == end;
}

/* GCC puts the rest of a large frame's size in t0, and may start on that before it moves sp. */
DWELL_INLINE intptr_t t0_before(uintptr_t end)
{
    struct dwell_riscv_prologue early;
    for (uintptr_t start = end - 2; end - start <= LONGEST_LEAD; start -= 2)
        if (decode(word_at(start)).kind == SETS_T0 && read_range(start, end, 0, &early))
            return early.t0_value;
    return 0;
}

/* Instructions differ in length, so each step back is a guess, which reading forward confirms. */
DWELL_HOOK_CODE bool dwell_riscv_read_prologue(uintptr_t site,
                                               struct dwell_riscv_prologue *prologue)
{
    for (uintptr_t start = site - 4; site - start < LONGEST_PROLOGUE; start -= 2) {
        struct instruction first = decode(word_at(start));
        if (first.kind == MOVES_SP && first.offset < 0 &&
            read_range(after(start), site, 0, prologue) && prologue->return_offset >= 0)
            return prologue->sp_is_known ||
                   read_range(after(start), site, t0_before(start), prologue);
    }
    return false;
}

bool dwell_arch_has_no_prologue(uintptr_t start, uintptr_t end)
{
    for (; end - start - 1 < LONGEST_FUNCTION; start = after(start))
        if (decode(word_at(start)).saved == RA)
            return false;
    return start == end;
}

/* auipc t3, HIGH; ld t3, LOW(t3); jalr t1, t3 */
DWELL_HOOK_CODE uintptr_t dwell_arch_follow_stub(uintptr_t code)
{
    if (code % 4 || (word_at(code) & 0xfff) != 0xe17 || (word_at(code + 4) & 0xfffff) != 0xe3e03 ||
        word_at(code + 8) != 0xe0367)
        return code;
    return *(const uintptr_t *)(code + (uintptr_t)(upper_immediate(word_at(code)) +
                                                   immediate(word_at(code + 4))));
}

DWELL_HOOK_CODE uintptr_t dwell_arch_call_target(uintptr_t return_address)
{
    if (return_address % 2)
        return 0;
    uintptr_t last = return_address - 4, before = return_address - 8;
    uint32_t word = word_at(last);
    if ((word & 0xfff) == 0xef) /* jal ra */
        return last + (uintptr_t)(bits(word, 21, 10, 1) + bits(word, 20, 1, 11) +
                                  bits(word, 12, 8, 12) - bits(word, 31, 1, 20));
    if ((word & 0xfffff) == 0x80e7 && (word_at(before) & 0xfff) == 0x97) /* auipc ra; jalr ra */
        return before + (uintptr_t)(upper_immediate(word_at(before)) + immediate(word));
    return 0;
}

bool dwell_arch_follows_system_call(uintptr_t address)
{
    return address % 2 == 0 && word_at(address - 4) == 0x73;
}

/* li a7, SYS_rt_sigreturn; ecall */
const ucontext_t *dwell_arch_signal_context(const struct dwell_registers *registers)
{
    bool is_return = registers->address % 2 == 0 && word_at(registers->address) == 0x08b00893 &&
                     dwell_arch_follows_system_call(registers->address + 8);
    return is_return ? (const ucontext_t *)(registers->stack + sizeof(siginfo_t)) : NULL;
}
