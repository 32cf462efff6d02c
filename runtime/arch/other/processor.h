/* SPDX-License-Identifier: MIT
 *
 * Any other processor; see arch.h. It has the hooks of -finstrument-functions and the kernel's
 * clock. Samples and watched calls need the few facts below. */
#ifndef DWELL_PROCESSOR_H
#define DWELL_PROCESSOR_H

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ordinary.h"

#define DWELL_ARCH_CLOCK DWELL_CLOCK_MONOTONIC
#define DWELL_ARCH_COUNTER_IS_CHEAP false
#define DWELL_ARCH_FRAME_REGISTER 0
#define DWELL_ARCH_STACK_REGISTER 0
#define DWELL_CALLER_FRAME_POINTER() 0
#define DWELL_ARCH_PG_KEEPS_FRAME_POINTER true
#define DWELL_ARCH_HOOK_SITE_SIZE 0
#define DWELL_ARCH_LARGEST_PAGE 65536
#define DWELL_ARCH_LONGEST_PROLOGUE 128
#ifdef __powerpc__
#define DWELL_ARCH_RETURN_OVERHANG 24
#else
#define DWELL_ARCH_RETURN_OVERHANG 0
#endif

/* The members of mcontext_t for the address and the stack pointer; the relocations of a call and
 * of an address. */
#if defined __arm__
#define DWELL_FACTS(X) \
    X(context->uc_mcontext.arm_pc, context->uc_mcontext.arm_sp, R_ARM_JUMP_SLOT, R_ARM_GLOB_DAT)
#elif defined __i386__
#define DWELL_FACTS(X)                                                                          \
    X(context->uc_mcontext.gregs[REG_EIP], context->uc_mcontext.gregs[REG_ESP], R_386_JMP_SLOT, \
      R_386_GLOB_DAT)
#elif defined __powerpc64__
#define DWELL_FACTS(X)                                                                     \
    X(context->uc_mcontext.gp_regs[32], context->uc_mcontext.gp_regs[1], R_PPC64_JMP_SLOT, \
      R_PPC64_ADDR64)
#elif defined __s390x__
#define DWELL_FACTS(X)                                                                     \
    X(context->uc_mcontext.psw.addr, context->uc_mcontext.gregs[15] + 160, R_390_JMP_SLOT, \
      R_390_GLOB_DAT)
#else
#define DWELL_FACTS(X) X(((void)context, 0), ((void)context, 0), UINT64_MAX, UINT64_MAX)
#endif
#define DWELL_REGISTER_FACTS(address, stack, call, data) \
    (struct dwell_registers)                             \
    {                                                    \
        (uintptr_t)(address), (uintptr_t)(stack), 0, 0   \
    }
#define DWELL_RELOCATION_FACT(address, stack, call, data) (type == (call) || type == (data))

DWELL_INLINE long dwell_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
#ifdef __s390x__
    /* Its mmap takes the arguments in memory. */
    long arguments[] = {a, b, c, d, e, f};
    a = number == SYS_mmap ? (long)arguments : a;
#endif
    int saved_errno = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1)
        result = -errno;
    errno = saved_errno;
    return result;
}

DWELL_INLINE uint64_t dwell_arch_counter(void)
{
    return 0;
}

DWELL_INLINE struct dwell_registers dwell_arch_interrupted(const ucontext_t *context)
{
    return DWELL_FACTS(DWELL_REGISTER_FACTS);
}

DWELL_INLINE uintptr_t dwell_arch_context_return(const ucontext_t *context)
{
    (void)context;
    return UINTPTR_MAX;
}

DWELL_INLINE bool dwell_arch_stores_address(uint64_t type)
{
    return DWELL_FACTS(DWELL_RELOCATION_FACT);
}

DWELL_INLINE uintptr_t dwell_arch_plain_address(uintptr_t saved)
{
    return saved;
}

#endif
