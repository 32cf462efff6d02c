/* SPDX-License-Identifier: MIT
 * The pieces of the runtime that C cannot express. */
#include <cet.h>
#include <sys/syscall.h>

.macro function name
    .globl \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro save register
    push \register
    .cfi_adjust_cfa_offset 8
.endm

.macro restore register
    pop \register
    .cfi_adjust_cfa_offset -8
.endm

/* __return__ is called just before a function's `ret`, or before the `jmp` of a tail call.
 * Every register but the flags is live. Above its return address lies the function's own.
 *
 * Where an indirect jump leads depends on registers that a C hook would have overwritten, so the
 * next instruction is told apart here. */
    .section dwell_hooks, "ax", @progbits
function __return__
    _CET_ENDBR
    save %rax
    mov 8(%rsp), %rax
    cmpb $0xc3, (%rax)
    restore %rax
    je dwell_x86_before_return
    save %rax
    mov 8(%rsp), %rax
    cmpb $0xe9, (%rax)
    restore %rax
    je dwell_x86_before_direct_jump

    .irp register, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp
    save %\register
    .endr
    lea 12 * 8(%rsp), %rsi      /* the stack pointer as the jump will see it */
    .irp register, rsi, rbx, rdx, rcx, rax
    save %\register
    .endr
    mov %rsp, %rdi
    call dwell_x86_before_other
    .irp register, rax, rcx, rdx, rbx, rsi, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    restore %\register
    .endr
    ret
end __return__

/* dwell_x86_call_saving(work, has_xsave) follows the ordinary convention, but accepts any stack
 * alignment and also keeps the x87, SSE, AVX and AVX-512 registers. */
#define STATE_COMPONENTS 0xe7
#define STATE_SIZE 2688
#define STATE_HEADER 512
    .text
    .hidden dwell_x86_call_saving
function dwell_x86_call_saving
    save %rbp
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $STATE_SIZE, %rsp
    and $-64, %rsp
    test %sil, %sil
    jz 1f
    xor %edx, %edx
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7
    mov %rdx, STATE_HEADER + 8 * \word(%rsp)
    .endr
    mov $STATE_COMPONENTS, %eax
    xsave (%rsp)
    call *%rdi
    xor %edx, %edx
    mov $STATE_COMPONENTS, %eax
    xrstor (%rsp)
    jmp 2f
1:  fxsave (%rsp)
    call *%rdi
    fxrstor (%rsp)
2:  leave
    .cfi_def_cfa %rsp, 8
    ret
end dwell_x86_call_saving

/* Unwinders know a signal frame by exactly these bytes, provided that no unwind table covers them
 * or the byte before. */
    nop
    .globl dwell_x86_signal_return
    .hidden dwell_x86_signal_return
dwell_x86_signal_return:
    movq $SYS_rt_sigreturn, %rax
    syscall

    .section .note.GNU-stack, "", @progbits
