/* SPDX-License-Identifier: MIT */
#include "ancestry.h"

#include <signal.h>

#include "modules.h"
#include "stack.h"
#include "system.h"

enum {
    PAGE = DWELL_ARCH_PAGE_SIZE,
    WORD = sizeof(uintptr_t),
    MOST_PAGES_PROBED = 64,
    FRAMES_CHECKED = 16,
    MOST_WORDS_SEARCHED = 32,
    SMALLEST_SIGNAL_FRAME = 512,
    LONGEST_PROLOGUE = 256,
    LARGEST_FRAME = 8 << 20,
};

extern void *__libc_stack_end;

/* glibc puts a thread's control block at the top of its stack. */
void dwell_ancestry_init(struct dwell_real_stack *stack)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    uintptr_t initial = (uintptr_t)__libc_stack_end, own = (uintptr_t)__builtin_thread_pointer();
    stack->top = initial - here < own - here ? initial : own;
    stack->readable_from = (dwell_self.is_newborn ? here : stack->top) / PAGE * PAGE;
}

/* A dead frame may lie on a stack that has been unmapped. The thread's own stack is not, so each
 * of its pages is probed only once. */
static bool is_readable(struct dwell_real_stack *stack, uintptr_t address)
{
    if (stack->readable_from - address < (uintptr_t)MOST_PAGES_PROBED * PAGE) {
        while (!stack->at_guard && address < stack->readable_from) {
            if (dwell_system_is_readable(stack->readable_from - PAGE))
                stack->readable_from -= PAGE;
            else
                stack->at_guard = true;
        }
    }
    return (stack->readable_from <= address && address < stack->top) ||
           dwell_system_is_readable(address);
}

static bool holds(struct dwell_real_stack *stack, uintptr_t address, uintptr_t value)
{
    return is_readable(stack, address) && *(const uintptr_t *)address == value;
}

/* False if the frame's return address is seen to be gone from the real stack. */
static bool is_intact(struct dwell_real_stack *stack, struct dwell_frame *frame)
{
    uintptr_t position = dwell_frame_position(frame);
    if (frame->edge->hook != DWELL_HOOK_CYG)
        return holds(stack, position, frame->return_address);
    /* Here its place is not known, except that it lies between the frame and the caller's. */
    const struct dwell_frame *caller = dwell_frame_below(frame);
    uintptr_t limit = dwell_frame_position(caller);
    if (caller->return_address == frame->return_address || limit <= position ||
        limit - position > LARGEST_FRAME)
        return true;
    for (int i = 0; i < MOST_WORDS_SEARCHED; i++) {
        if ((limit -= WORD) < position)
            return false;
        if (holds(stack, limit, frame->return_address))
            return true;
    }
    return true;
}

/* An overwritten frame is dead, and so is all that it called, however intact that looks. */
static struct dwell_frame *skip_overwritten(struct dwell_real_stack *stack,
                                            struct dwell_frame *frame)
{
    struct dwell_frame *live = frame;
    for (int left = FRAMES_CHECKED; left && !dwell_frame_is_root(frame); left--) {
        bool intact = is_intact(stack, frame);
        frame = dwell_frame_below(frame);
        if (!intact) {
            live = frame;
            left = FRAMES_CHECKED;
        }
    }
    return live;
}

/* Whether the return address of a -finstrument-functions call lies below `limit`, as it does for
 * a call from the frame there. The search ends at the real one at the latest. */
static bool returns_below(const struct dwell_call *call, uintptr_t limit)
{
    for (uintptr_t address = call->position; address < limit; address += WORD)
        if (*(const uintptr_t *)address == call->return_address)
            return true;
    return false;
}

static bool is_in_prologue(const struct dwell_call *call)
{
    return call->site - call->function <= LONGEST_PROLOGUE;
}

static bool has_hook_before(const struct dwell_frame *frame, const struct dwell_call *call)
{
    return frame->edge->site - call->function < call->site - call->function;
}

/* Whether a -finstrument-functions hook runs in the real frame that `frame` stands for: as an
 * inlined function, or as the second hook of a function that has two. */
static bool shares_frame(const struct dwell_frame *frame, const struct dwell_call *call)
{
    if (frame->return_address != call->return_address || (frame->position & DWELL_FRAME_LEAVING))
        return false;
    if (frame->edge->hook == DWELL_HOOK_CYG)
        return frame->edge->site != call->site;
    return !is_in_prologue(call) || has_hook_before(frame, call);
}

bool dwell_ancestry_is_twin(const struct dwell_caller *caller, const struct dwell_call *call)
{
    return (caller->edge_flags & DWELL_EDGE_SHARES_FRAME) &&
           caller->frame->edge->hook == DWELL_HOOK_MCOUNT && is_in_prologue(call) &&
           has_hook_before(caller->frame, call);
}

/* Whether `frame` has jumped to a function with -finstrument-functions hooks, which runs on top of
 * it. */
static bool has_jumped_to(const struct dwell_frame *frame, const struct dwell_call *call)
{
    uintptr_t target = frame->tail_target;
    return (frame->position & DWELL_FRAME_LEAVING) &&
           frame->return_address == call->return_address &&
           (target == call->function || (dwell_modules_contains(frame->edge->site_module, target) &&
                                         dwell_arch_follow_stub(target) == call->function));
}

/* Goes down to the first frame that lies where the call's caller could. */
static struct dwell_caller search_by_position(struct dwell_real_stack *stack,
                                              struct dwell_frame *frame,
                                              const struct dwell_call *call, bool on_alternate)
{
    for (; !dwell_frame_is_root(frame); frame = dwell_frame_below(frame)) {
        uintptr_t position = dwell_frame_position(frame);
        if (dwell_ancestry_is_alternate(stack, position) != on_alternate) {
            if (on_alternate)
                break;
        } else if (call->hook != DWELL_HOOK_CYG) {
            if (position > call->position)
                break;
        } else if (position >= call->position) {
            /* The search can be misled by an old copy of the address, so it comes second where
             * the place of the real one is known. */
            bool shares = shares_frame(frame, call);
            bool is_caller = !(shares && frame->edge->hook != DWELL_HOOK_CYG) &&
                             position > call->position &&
                             (holds(stack, position - WORD, call->return_address) ||
                              returns_below(call, position));
            if (is_caller || has_jumped_to(frame, call))
                break;
            if (shares)
                return (struct dwell_caller){.frame = frame, .edge_flags = DWELL_EDGE_SHARES_FRAME};
        }
    }
    return (struct dwell_caller){.frame = frame};
}

static bool is_on_alternate_stack(struct dwell_real_stack *stack, uintptr_t position)
{
    stack_t alternate = {0};
    dwell_syscall(SYS_sigaltstack, NULL, &alternate);
    if (alternate.ss_flags & SS_ONSTACK) {
        stack->alternate_start = (uintptr_t)alternate.ss_sp;
        stack->alternate_size = alternate.ss_size;
    } else if (dwell_ancestry_is_alternate(stack, position)) {
        stack->alternate_size = 0; /* the memory has found another use */
    }
    return alternate.ss_flags & SS_ONSTACK;
}

struct dwell_caller dwell_ancestry_find_caller(struct dwell_real_stack *stack,
                                               const struct dwell_call *call)
{
    struct dwell_frame *top = dwell_frame_at(dwell_self.top);
    bool is_near = dwell_frame_is_root(top) ||
                   dwell_frame_position(top) - call->position < SMALLEST_SIGNAL_FRAME;
    bool on_alternate = is_near ? dwell_ancestry_is_alternate(stack, call->position)
                                : is_on_alternate_stack(stack, call->position);
    dwell_arch_hush_valgrind(1);
    struct dwell_caller caller = search_by_position(stack, top, call, on_alternate);
    caller.by_signal =
        on_alternate && !dwell_ancestry_is_alternate(stack, dwell_frame_position(caller.frame));
    if (!caller.edge_flags)
        caller.frame = skip_overwritten(stack, caller.frame);
    dwell_arch_hush_valgrind(-1);
    return caller;
}

DWELL_HOOK_CODE __attribute__((flatten)) struct dwell_frame *
dwell_ancestry_find_running(struct dwell_real_stack *stack, uintptr_t pointer)
{
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
    if (dwell_ancestry_is_alternate(stack, pointer))
        return frame;
    /* A frame far below the pointer is on another stack, which says nothing about it. */
    while (pointer - dwell_frame_position(frame) - 1 < LARGEST_FRAME && !dwell_frame_is_root(frame))
        frame = dwell_frame_below(frame);
    dwell_arch_hush_valgrind(1);
    frame = skip_overwritten(stack, frame);
    dwell_arch_hush_valgrind(-1);
    return frame;
}
