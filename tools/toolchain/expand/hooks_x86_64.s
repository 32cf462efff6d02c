# SPDX-License-Identifier: MIT
#
# The hooks that `dwell compile` puts in the place of GCC's calls of __fentry__ and __return__.
# They are the runtime's fast paths (runtime/fast.h), for the layout in dwell_inline.h.
#
# They may change the flags, %r10 and %r11. An entry, and so a tail call to one, may also change
# %rax: functions that take a value there keep their calls.
#
# The count comes last, since later loads may have to wait for its address.

# Tells the analyzer that samples between two labels are overhead.
.macro dwell_range start, end
    .pushsection DWELL_RANGES, "", @progbits
    .quad \start, \end
    .popsection
.endm

# Takes the top frame into %r11, and leaves the place of the thread's state in \state.
.macro dwell_load_top state
    movq DWELL_STATE@gottpoff(%rip), \state
    movq %fs:DWELL_AT_STATE_TOP(\state), %r11
.endm

# Takes the edge in a slot of the top frame into %r10, unless the slot's tag differs from %rax.
# A signal handler may refill the slot, but never with this tag; so the edge is read first.
.macro dwell_find_edge id, after, miss
    .set .Ldwell_slot, ((\id >> DWELL_ID_SHAPE_BITS) % DWELL_SLOT_COUNT + \after) * DWELL_SLOT_SIZE
    movq DWELL_AT_FRAME_SLOTS(%r11), %r11
    movq .Ldwell_slot + DWELL_AT_SLOT_EDGE(%r11), %r10
    cmpq %rax, .Ldwell_slot + DWELL_AT_SLOT_TAG(%r11)
    jne \miss
.endm

# Makes the frame at %r11 stand for the edge in %r10.
.macro dwell_set_edge
    movq %r10, DWELL_AT_FRAME_EDGE(%r11)
    movq DWELL_AT_EDGE_SLOTS(%r10), %rax
    movq %rax, DWELL_AT_FRAME_SLOTS(%r11)
.endm

# The entry of the function with the given number. Its slow path goes to the end of the section.
.macro dwell_enter number, id
.Ldwell_entry\number:
    dwell_load_top %r11
    leaq .Ldwell_entry\number + 1 + \id(%rip), %rax
    subq %rsp, %rax
    addq DWELL_AT_FRAME_POSITION(%r11), %rax
.if \id % (1 << DWELL_ID_SHAPE_BITS) == DWELL_SHAPE_CALLER
    cmpq $0, DWELL_FRAME_SIZE + DWELL_AT_FRAME_POSITION(%r11)
    jne .Ldwell_miss\number
.endif
    dwell_find_edge \id, 0, .Ldwell_miss\number
.if \id % (1 << DWELL_ID_SHAPE_BITS) == DWELL_SHAPE_CALLER
    dwell_load_top %rax
    addq $DWELL_FRAME_SIZE, %r11
    movq %r11, %fs:DWELL_AT_STATE_TOP(%rax)
    dwell_set_edge
    movq (%rsp), %rax
    movq %rax, DWELL_AT_FRAME_RETURN(%r11)
    movq %rsp, DWELL_AT_FRAME_POSITION(%r11)
.endif
    incq DWELL_AT_EDGE_CALLS(%r10)
.Ldwell_body\number:
    .subsection 1
.Ldwell_miss\number:
    .cfi_startproc
    call *dwell_inline_enter@GOTPCREL(%rip)
    .byte 0xe9                                  # struct dwell_inline_miss
    .long .Ldwell_body\number - . - 4
    .byte 0x0f, 0x1f, 0x80
    .long \id
    .byte 0x0f, 0x1f, 0x80
    .long .Ldwell_entry\number + 1 - . - 4
    .cfi_endproc
.Ldwell_miss_end\number:
    .subsection 0
    dwell_range .Ldwell_entry\number, .Ldwell_body\number
    dwell_range .Ldwell_miss\number, .Ldwell_miss_end\number
.endm

# An exit that the runtime handles. The instruction that follows tells it where control goes.
.macro dwell_exit_by_call
.Ldwell_start\@:
    call *__return__@GOTPCREL(%rip)
    dwell_range .Ldwell_start\@, .Ldwell_end\@
.Ldwell_end\@:
.endm

# Comes before the `ret` of a CALLER, and leaves that one to its slow path.
.macro dwell_return
.Ldwell_start\@:
    dwell_load_top %r10
    cmpq %rsp, DWELL_AT_FRAME_POSITION(%r11)
    jne .Ldwell_slow\@
    movq $0, DWELL_AT_FRAME_POSITION(%r11)
    subq $DWELL_FRAME_SIZE, %r11
    movq %r11, %fs:DWELL_AT_STATE_TOP(%r10)
    dwell_range .Ldwell_start\@, .Ldwell_end\@
.Ldwell_end\@:
    ret
.Ldwell_slow\@:
    dwell_exit_by_call
.endm

# The same for a LEAF, which has nothing to do unless it was given a frame.
.macro dwell_leaf_return
.Ldwell_start\@:
    dwell_load_top %r11
    leaq 8(%rsp), %r10
    cmpq %r10, DWELL_AT_FRAME_POSITION(%r11)
    jb .Ldwell_slow\@
    dwell_range .Ldwell_start\@, .Ldwell_end\@
.Ldwell_end\@:
    ret
.Ldwell_slow\@:
    dwell_exit_by_call
.endm

# Comes before a tail call to a CALLER of this file, which takes over the frame.
.macro dwell_tail_call number, id
.Ldwell_start\@:
    dwell_load_top %r11
    cmpq %rsp, DWELL_AT_FRAME_POSITION(%r11)
    jne .Ldwell_slow\@
    leaq .Ldwell_entry\number + 1 + \id + DWELL_TAIL_DISTANCE(%rip), %rax
    dwell_find_edge \id, 1, .Ldwell_slow\@
    dwell_load_top %r11
    dwell_set_edge
    incq DWELL_AT_EDGE_CALLS(%r10)
    dwell_range .Ldwell_start\@, .Ldwell_end\@
.Ldwell_end\@:
    jmp .Ldwell_body\number
.Ldwell_slow\@:
    dwell_exit_by_call
.endm

# Takes the place of a tail call to a library function. As a real call, it lets the frame be popped
# here, and not by the slow path of whichever hook comes next.
.macro dwell_call_and_return target, polled
    subq $8, %rsp
    .cfi_adjust_cfa_offset 8
    call \target
.if \polled
    dwell_poll
.endif
    addq $8, %rsp
    .cfi_adjust_cfa_offset -8
    dwell_return
    ret
.endm

# Comes after a call that may have waited. `always` is for calls that return in unusual ways.
.macro dwell_poll always=0
.Ldwell_start\@:
.if \always
    .nops DWELL_POLL_SIZE - 6
.else
    movq DWELL_STATE@gottpoff(%rip), %r11
    movq %fs:DWELL_AT_STATE_TICK_WORD(%r11), %r10
    movq (%r10), %r10
    cmpq %r10, %fs:DWELL_AT_STATE_TICK(%r11)
    je .Ldwell_end\@
.endif
    call *dwell_inline_poll@GOTPCREL(%rip)
    dwell_range .Ldwell_start\@, .Ldwell_end\@
.Ldwell_end\@:
.endm
