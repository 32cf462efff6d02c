/* SPDX-License-Identifier: MIT
 *
 * Adapters for the hooks of -pg. Their callers expect every register to survive. Each therefore
 * has a second function for its slow path, so that the fast one saves only the few that it uses;
 * and no code in the runtime touches a vector register. */
#include "branches.h"
#include "calls.h"
#include "fast.h"
#include "hook.h"

DWELL_INLINE struct dwell_call fentry_call(const uintptr_t *stack, uintptr_t site)
{
    return (struct dwell_call){.hook = DWELL_HOOK_FENTRY,
                               .function = site,
                               .site = site,
                               .position = (uintptr_t)stack,
                               .return_address = *stack};
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS static void fentry_slowly(const uintptr_t *stack)
{
    /* A GNU nested function pushes its static chain around the hook. */
    const uint8_t *next = (const uint8_t *)stack[-1];
    bool pops_r10 = next[0] == 0x41 && next[1] == 0x5a;
    struct dwell_call call = fentry_call(stack + pops_r10, stack[-1]);
    if (!pops_r10)
        call.key = dwell_slot_key_of(call.site);
    dwell_calls_enter(&call);
}

/* The first instruction of a function built with -mfentry. */
DWELL_EXPORT DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS void __fentry__(void)
{
    const uintptr_t *stack = DWELL_CALLER_STACK();
    if (!dwell_fast_enter(dwell_slot_key_of((uintptr_t)__builtin_return_address(0)),
                          (uintptr_t)stack, stack))
        fentry_slowly(stack);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS static void return_slowly(const uintptr_t *stack)
{
    dwell_calls_return((uintptr_t)stack, 0);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS void dwell_x86_before_return(void)
{
    if (!dwell_fast_return((uintptr_t)DWELL_CALLER_STACK()))
        return_slowly(DWELL_CALLER_STACK());
}

DWELL_INLINE uintptr_t direct_jump_target(const uint8_t *jump)
{
    return (uintptr_t)(jump + 5) + dwell_x86_displacement(jump + 1);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS static void direct_jump_slowly(const uintptr_t *stack)
{
    dwell_calls_return((uintptr_t)stack, direct_jump_target((const uint8_t *)stack[-1]));
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS void dwell_x86_before_direct_jump(void)
{
    if (!dwell_fast_jump((uintptr_t)DWELL_CALLER_STACK(),
                         direct_jump_target(__builtin_return_address(0))))
        direct_jump_slowly(DWELL_CALLER_STACK());
}

/* __return__ has saved the registers, in the order of their encoding. */
DWELL_HOOK_CODE void dwell_x86_before_other(const uintptr_t registers[16])
{
    enum { RSP = 4 };
    uintptr_t position = registers[RSP];
    const uint8_t *next = ((const uint8_t *const *)position)[-1];
    uintptr_t target = dwell_x86_jump_target(next, registers);
    if (!(target ? dwell_fast_jump(position, target) : dwell_fast_return(position)))
        dwell_calls_return(position, target);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS static void mcount_slowly(const uintptr_t *own_frame)
{
    const uintptr_t *frame = (const uintptr_t *)own_frame[0];
    struct dwell_call call = {.hook = DWELL_HOOK_MCOUNT,
                              .function = own_frame[1],
                              .site = own_frame[1],
                              .position = (uintptr_t)&frame[1],
                              .return_address = frame[1],
                              .key = dwell_slot_key_of(own_frame[1]),
                              .caller_position = frame[0] + sizeof(uintptr_t)};
    dwell_calls_enter(&call);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS static void mcount_alone(const uintptr_t *own_frame)
{
    const uintptr_t *frame = (const uintptr_t *)own_frame[0];
    if (!dwell_fast_enter_only(dwell_slot_key_of(own_frame[1]), (uintptr_t)&frame[1], &frame[1],
                               (uintptr_t)&frame[1], frame[0] + sizeof(uintptr_t)))
        mcount_slowly(own_frame);
}

DWELL_HOOK_CODE DWELL_KEEPS_REGISTERS void dwell_x86_mcount(void)
{
    if (!dwell_fast_is_twin((uintptr_t)__builtin_return_address(0)))
        mcount_alone(__builtin_frame_address(0));
}

/* Called after the prologue of a function that has a frame pointer. As in glibc's, %r11 is free;
 * C would save four registers before it looked for a twin. */
DWELL_EXPORT DWELL_HOOK_CODE __attribute__((naked)) void mcount(void)
{
    __asm__("lea dwell_twin_cache(%rip), %r11\n"
            "mov %rax, -8(%rsp)\n"
            "movzwl (%rsp), %eax\n"
            "mov (%r11,%rax,8), %r11\n"
            "mov -8(%rsp), %rax\n"
            "cmp (%rsp), %r11\n"
            "jne dwell_x86_mcount\n"
            "ret");
}

DWELL_EXPORT __attribute__((alias("mcount"))) void _mcount(void);

DWELL_PUBLISH_HOOK(_mcount)
DWELL_PUBLISH_HOOK(mcount)
DWELL_PUBLISH_HOOK(__fentry__)
