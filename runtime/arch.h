/* SPDX-License-Identifier: MIT
 *
 * What the runtime needs from the processor. Each folder of arch/ has a processor.h, which defines
 * the inline functions that are declared here, and these constants:
 *
 * DWELL_ARCH_CLOCK             the enum dwell_clock_kind of its counter
 * DWELL_ARCH_COUNTER_IS_CHEAP  every hook may read the counter, where the kernel has no tick word
 * DWELL_ARCH_FRAME_REGISTER    DWARF's numbers; equal where stacks are not unwound
 * DWELL_ARCH_STACK_REGISTER
 * DWELL_CALLER_FRAME_POINTER() that register, as the running function's caller had it
 * DWELL_ARCH_PG_KEEPS_FRAME_POINTER
 * DWELL_ARCH_HOOK_SITE_SIZE    the bytes of a call with two arguments, and of a linkage-table stub
 * DWELL_ARCH_LARGEST_PAGE
 * DWELL_ARCH_READ_PMC(index)   reads a hardware counter; not defined where only the kernel does
 * DWELL_ARCH_LONGEST_PROLOGUE  the bytes from the start of a function to the end of its -pg hook
 * DWELL_ARCH_RETURN_OVERHANG   how far into its caller's frame a function may save its return
 * address DWELL_ARCH_SIGNAL_RETURN     where a signal handler returns to, unless the kernel
 * provides that
 */
#ifndef DWELL_ARCH_H
#define DWELL_ARCH_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#include "compiler.h"
#include "dwell_recording.h"

#define DWELL_SMALLEST_PAGE 4096
#define DWELL_SMALLEST_SIGNAL_FRAME 512

/* The stack pointer of the running function's caller, at the call. */
#define DWELL_CALLER_POSITION() ((uintptr_t)__builtin_dwarf_cfa() & ~(uintptr_t)DWELL_FRAME_FLAGS)

#define DWELL_ARCH_UNWINDS (DWELL_ARCH_STACK_REGISTER != DWELL_ARCH_FRAME_REGISTER)

/* Those that a walk of the stack needs. */
struct dwell_registers {
    uintptr_t address, stack, frame;
    uintptr_t link; /* zero unless it is known to hold the return address */
};

/* Returns the kernel's result: a negated errno on failure. */
DWELL_INLINE long dwell_arch_syscall(long number, long a, long b, long c, long d, long e, long f);

DWELL_INLINE uint64_t dwell_arch_counter(void);

/* Adds one in a way that a signal handler cannot split. */
DWELL_INLINE void dwell_arch_increment(uint64_t *count);

/* With 1, stops Valgrind from reporting this thread's reads of stale memory; -1 undoes that. */
DWELL_INLINE void dwell_arch_hush_valgrind(long change);

/* All zero if they are not known. */
DWELL_INLINE struct dwell_registers dwell_arch_interrupted(const ucontext_t *context);

/* Whether a relocation of this type stores a symbol's address. */
DWELL_INLINE bool dwell_arch_stores_address(uint64_t type);

/* Where the function of a context that makecontext has just made will return to. */
DWELL_INLINE uintptr_t dwell_arch_context_return(const ucontext_t *context);

/* A return address from the stack, without its signature. */
DWELL_INLINE uintptr_t dwell_arch_plain_address(uintptr_t saved);

#include "processor.h"

/* Whether the counter runs at one rate whatever the processor's speed and sleep state. */
bool dwell_arch_counter_is_steady(void);

/* What the processor calls itself; empty if it does not say. Needs the lock. */
const char *dwell_arch_model(void);

/* Lets expanded hooks run before libc has set up thread-locals. */
void dwell_arch_prepare_early_hooks(void);

/* Calls `work`, which may use libc, and restores every register that a hook's caller relies on. */
void dwell_arch_call_preserving(void (*work)(void));

/* If `code` is a linkage-table stub, where it leads; else `code`. It must be readable. */
uintptr_t dwell_arch_follow_stub(uintptr_t code);

/* These read the code at or before an address, which must be mapped. The second is null unless the
 * registers are those to which a signal handler returns. */
bool dwell_arch_follows_system_call(uintptr_t address);
const ucontext_t *dwell_arch_signal_context(const struct dwell_registers *registers);

/* Whether it is certain that no function which makes calls starts between two instructions. Needed
 * only where compilers write no unwind tables by default. */
bool dwell_arch_has_no_prologue(uintptr_t start, uintptr_t end);

/* The target of the direct call that returns to `return_address`; else zero or a meaningless
 * address. */
uintptr_t dwell_arch_call_target(uintptr_t return_address);

#endif
