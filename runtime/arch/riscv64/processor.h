/* SPDX-License-Identifier: MIT
 * RISC-V 64; see arch.h. */
#ifndef DWELL_PROCESSOR_H
#define DWELL_PROCESSOR_H

#include "ordinary.h"

#define DWELL_ARCH_CLOCK DWELL_CLOCK_RDTIME
#define DWELL_ARCH_COUNTER_IS_CHEAP true
#define DWELL_ARCH_FRAME_REGISTER 8
#define DWELL_ARCH_STACK_REGISTER 2
#define DWELL_CALLER_FRAME_POINTER() ((const uintptr_t *)__builtin_frame_address(0))[-2]
#define DWELL_ARCH_PG_KEEPS_FRAME_POINTER false
#define DWELL_ARCH_HOOK_SITE_SIZE 20
#define DWELL_ARCH_LARGEST_PAGE 4096
#define DWELL_ARCH_LONGEST_PROLOGUE 128
#define DWELL_ARCH_RETURN_OVERHANG 0

DWELL_INLINE long dwell_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long a7 __asm__("a7") = number;
    register long a0 __asm__("a0") = a;
    register long a1 __asm__("a1") = b;
    register long a2 __asm__("a2") = c;
    register long a3 __asm__("a3") = d;
    register long a4 __asm__("a4") = e;
    register long a5 __asm__("a5") = f;
    __asm__ volatile("ecall"
                     : "+r"(a0)
                     : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5)
                     : "memory");
    return a0;
}

DWELL_INLINE uint64_t dwell_arch_counter(void)
{
    uint64_t count;
    __asm__ volatile("rdtime %0" : "=r"(count));
    return count;
}

DWELL_INLINE struct dwell_registers dwell_arch_interrupted(const ucontext_t *context)
{
    const unsigned long *registers = context->uc_mcontext.__gregs;
    return (struct dwell_registers){registers[REG_PC], registers[REG_SP], registers[REG_S0],
                                    registers[REG_RA]};
}

DWELL_INLINE uintptr_t dwell_arch_context_return(const ucontext_t *context)
{
    /* The context starts at a call of the function. */
    const uint16_t *call = (const uint16_t *)dwell_arch_interrupted(context).address;
    return (uintptr_t)(call + ((*call & 3) == 3 ? 2 : 1));
}

DWELL_INLINE bool dwell_arch_stores_address(uint64_t type)
{
    return type == R_RISCV_JUMP_SLOT || type == R_RISCV_64;
}

DWELL_INLINE uintptr_t dwell_arch_plain_address(uintptr_t saved)
{
    return saved;
}

#endif
