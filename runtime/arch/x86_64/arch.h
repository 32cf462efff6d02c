/* SPDX-License-Identifier: MIT
 * What the runtime needs from the processor: x86-64. */
#ifndef DWELL_ARCH_H
#define DWELL_ARCH_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "compiler.h"
#include "dwell_recording.h"

#define DWELL_ARCH_PAGE_SIZE 4096
#define DWELL_ARCH_CLOCK DWELL_CLOCK_TSC
#define DWELL_ARCH_FIRST_GLIBC "GLIBC_2.2.5"
#define DWELL_ARCH_VDSO_CLOCK "__vdso_clock_gettime"
/* A call with two arguments; no linkage-table stub is longer. */
#define DWELL_ARCH_HOOK_SITE_SIZE 17
#define DWELL_ARCH_SA_RESTORER 0x04000000

/* For hooks whose callers expect every register to survive. */
#define DWELL_KEEPS_REGISTERS __attribute__((no_caller_saved_registers, noinline))

/* The caller's stack pointer: the word below it is the hook's return address. */
#define DWELL_CALLER_STACK() ((const uintptr_t *)__builtin_dwarf_cfa())

/* Returns the kernel's result: a negated errno on failure. */
DWELL_INLINE long dwell_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

DWELL_INLINE uint64_t dwell_arch_counter(void)
{
    return __builtin_ia32_rdtsc();
}

/* Adds one in a single instruction, which a signal handler cannot split. */
DWELL_INLINE void dwell_arch_increment(uint64_t *count) // NOLINT(readability-non-const-parameter)
{
    __asm__("addq $1, %0" : "+m"(*count));
}

/* With 1, stops Valgrind from reporting this thread's reads of stale memory; -1 undoes that. The
 * instructions are its client request, and do nothing on a real processor. */
DWELL_INLINE void dwell_arch_hush_valgrind(long change)
{
    enum { CHANGE_ERROR_DISABLEMENT = 0x1801 };
    long request[6] = {CHANGE_ERROR_DISABLEMENT, change}, result = 0;
    __asm__ volatile(
        "rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
        : "+d"(result)
        : "a"(request)
        : "cc", "memory");
}

DWELL_INLINE uintptr_t dwell_arch_interrupted_address(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

DWELL_INLINE uintptr_t dwell_arch_interrupted_stack(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

/* Whether a relocation of this type stores a symbol's address. */
DWELL_INLINE bool dwell_arch_stores_address(uint64_t type)
{
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
}

/* Whether the counter runs at one rate whatever the processor's speed and sleep state. */
bool dwell_arch_counter_is_steady(void);

/* False in the first moments of a static program, when touching a thread-local would fault. */
bool dwell_arch_has_thread_storage(void);

/* Calls `work`, which may use libc, and restores every vector and floating-point register. */
void dwell_arch_call_preserving(void (*work)(void));

/* Where a signal handler returns to. */
void dwell_arch_signal_return(void);

/* If `code` is a linkage-table stub, where it leads; else `code`. It must be readable. */
uintptr_t dwell_arch_follow_stub(uintptr_t code);

/* The target of the direct call that returns to `return_address`; else zero or a meaningless
 * address. */
uintptr_t dwell_arch_call_target(uintptr_t return_address);

#endif
