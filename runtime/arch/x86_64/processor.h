/* SPDX-License-Identifier: MIT
 * x86-64; see arch.h. */
#ifndef DWELL_PROCESSOR_H
#define DWELL_PROCESSOR_H

#define DWELL_ARCH_CLOCK DWELL_CLOCK_TSC
#define DWELL_ARCH_COUNTER_IS_CHEAP false
#define DWELL_ARCH_FRAME_REGISTER 6
#define DWELL_ARCH_STACK_REGISTER 7
#define DWELL_CALLER_FRAME_POINTER() ((const uintptr_t *)__builtin_frame_address(0))[0]
#define DWELL_ARCH_PG_KEEPS_FRAME_POINTER true
#define DWELL_ARCH_HOOK_SITE_SIZE 17
#define DWELL_ARCH_LARGEST_PAGE 4096
#define DWELL_ARCH_READ_PMC(index) __builtin_ia32_rdpmc((int)(index))
#define DWELL_ARCH_LONGEST_PROLOGUE 48
#define DWELL_ARCH_RETURN_OVERHANG 0
#define DWELL_ARCH_SIGNAL_RETURN dwell_x86_signal_return

/* For hooks whose callers expect every register to survive. */
#define DWELL_KEEPS_REGISTERS __attribute__((no_caller_saved_registers, noinline))

/* The caller's stack pointer: the word below it is the hook's return address. */
#define DWELL_CALLER_STACK() ((const uintptr_t *)__builtin_dwarf_cfa())

void dwell_x86_signal_return(void);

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

DWELL_INLINE void dwell_arch_increment(uint64_t *count) // NOLINT(readability-non-const-parameter)
{
    __asm__("addq $1, %0" : "+m"(*count));
}

/* The instructions are Valgrind's client request, and do nothing on a real processor. */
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

DWELL_INLINE struct dwell_registers dwell_arch_interrupted(const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    return (struct dwell_registers){(uintptr_t)registers[REG_RIP], (uintptr_t)registers[REG_RSP],
                                    (uintptr_t)registers[REG_RBP], 0};
}

DWELL_INLINE uintptr_t dwell_arch_context_return(const ucontext_t *context)
{
    return *(const uintptr_t *)dwell_arch_interrupted(context).stack;
}

DWELL_INLINE bool dwell_arch_stores_address(uint64_t type)
{
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
}

DWELL_INLINE uintptr_t dwell_arch_plain_address(uintptr_t saved)
{
    return saved;
}

#endif
