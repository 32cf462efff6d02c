/* SPDX-License-Identifier: MIT
 * AArch64; see arch.h. */
#ifndef DWELL_PROCESSOR_H
#define DWELL_PROCESSOR_H

#include "ordinary.h"

#define DWELL_ARCH_CLOCK DWELL_CLOCK_CNTVCT
#define DWELL_ARCH_COUNTER_IS_CHEAP true
#define DWELL_ARCH_FRAME_REGISTER 29
#define DWELL_ARCH_STACK_REGISTER 31
#define DWELL_CALLER_FRAME_POINTER() ((const uintptr_t *)__builtin_frame_address(0))[0]
#define DWELL_ARCH_PG_KEEPS_FRAME_POINTER true
#define DWELL_ARCH_HOOK_SITE_SIZE 20
#define DWELL_ARCH_LARGEST_PAGE 65536
#define DWELL_ARCH_LONGEST_PROLOGUE 128
#define DWELL_ARCH_RETURN_OVERHANG 0

DWELL_INLINE long dwell_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

DWELL_INLINE uint64_t dwell_arch_counter(void)
{
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
}

DWELL_INLINE struct dwell_registers dwell_arch_interrupted(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    return (struct dwell_registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30]};
}

DWELL_INLINE uintptr_t dwell_arch_context_return(const ucontext_t *context)
{
    return context->uc_mcontext.regs[30];
}

DWELL_INLINE bool dwell_arch_stores_address(uint64_t type)
{
    return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_ABS64;
}

/* Signatures lie above the 48 bits that code is mapped in. */
DWELL_INLINE uintptr_t dwell_arch_plain_address(uintptr_t saved)
{
    return DWELL_FUNCTION_ADDRESS(saved);
}

#endif
