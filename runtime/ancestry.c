/* SPDX-License-Identifier: MIT */
#include "ancestry.h"

#include "extents.h"
#include "modules.h"
#include "output.h"
#include "parking.h"
#include "stack.h"
#include "unwind.h"

enum {
    WORD = sizeof(uintptr_t),
    FRAMES_CHECKED = 16,
    MOST_WORDS_SEARCHED = 32,
    LARGEST_FRAME = 8 << 20,
};

bool dwell_ancestry_is_intact(struct dwell_real_stack *stack, struct dwell_frame *frame)
{
    uintptr_t position = dwell_frame_position(frame);
    uintptr_t return_address = (uintptr_t)frame->return_address;
    if (frame->edge->hook >= DWELL_HOOK_EXCHANGE)
        return true;
    if (frame->edge->hook != DWELL_HOOK_CYG)
        return !return_address || dwell_real_stack_holds(stack, position, return_address);

    /* Here its place is not known, except that it lies between the frame and the caller's. */
    const struct dwell_frame *caller = dwell_frame_below(frame);
    uintptr_t limit = dwell_frame_position(caller);
    if (caller->return_address == return_address || limit <= position ||
        limit - position > LARGEST_FRAME)
        return true;
    limit += DWELL_ARCH_RETURN_OVERHANG;
    for (int i = 0; i < MOST_WORDS_SEARCHED; i++) {
        if ((limit -= WORD) < position)
            return false;
        if (dwell_real_stack_holds(stack, limit, return_address))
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
        bool intact = dwell_ancestry_is_intact(stack, frame);
        frame = dwell_frame_below(frame);
        if (!intact) {
            live = frame;
            left = FRAMES_CHECKED;
        }
    }
    return live;
}

/* Frames that alloca has stepped over look intact. But a call that returns into a function was
 * made by that function, and all that it had called before is over. */
static struct dwell_frame *skip_to_returnee(struct dwell_frame *top, const struct dwell_call *call)
{
    struct dwell_frame *frame = top;
    for (int i = 0; i < FRAMES_CHECKED && !dwell_frame_is_root(frame); i++) {
        const struct dwell_edge *edge = frame->edge;
        if (dwell_frame_is_named(frame, call->caller_position) ||
            dwell_extents_are_one(edge->site_module, (uintptr_t)dwell_frame_host(frame)->edge->site,
                                  call->return_address))
            return frame;
        frame = dwell_frame_below(frame);
    }
    return top;
}

/* Whether the return address of a -finstrument-functions call lies below `limit`, as it does for
 * a call from the frame there. The search ends at the real one at the latest. */
static bool returns_below(const struct dwell_call *call, uintptr_t limit)
{
    for (uintptr_t address = call->position; address < limit + DWELL_ARCH_RETURN_OVERHANG;
         address += WORD)
        if (dwell_arch_plain_address(*(const uintptr_t *)address) == call->return_address)
            return true;
    return false;
}

/* Whether a -finstrument-functions hook runs in the real frame that `frame` stands for: as an
 * inlined function, or as the second hook of a function that has two. A hook that runs again has
 * ended its earlier call. */
static bool shares_frame(struct dwell_frame *frame, const struct dwell_call *call)
{
    struct dwell_frame *host = dwell_frame_host(frame);
    if ((frame->position & DWELL_FRAME_LEAVING) || !dwell_call_may_continue(call, host))
        return false;
    while (frame->edge->site != call->site && frame != host)
        frame = dwell_frame_below(frame);
    return frame->edge->site != call->site;
}

bool dwell_ancestry_is_twin(const struct dwell_caller *caller, const struct dwell_call *call)
{
    return (caller->edge_flags & DWELL_EDGE_SHARES_FRAME) &&
           caller->frame->edge->hook == DWELL_HOOK_MCOUNT && dwell_call_is_in_prologue(call) &&
           dwell_call_follows_hook_of(call, caller->frame);
}

/* Whether `frame` has jumped to a function with -finstrument-functions hooks, which runs on top of
 * it. */
static bool has_jumped_to(const struct dwell_frame *frame, const struct dwell_call *call)
{
    uintptr_t target = (uintptr_t)frame->tail_target;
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
        bool is_above = position > call->position;
        if (dwell_real_stack_is_alternate(stack, position) != on_alternate) {
            if (on_alternate)
                break;
        } else if (call->hook != DWELL_HOOK_CYG) {
            if (is_above)
                break;
        } else if (position >= call->position) {
            if (has_jumped_to(frame, call))
                return (struct dwell_caller){.frame = frame, .is_certain = true};
            /* The search can be misled by an old copy of the address, so it comes second where
             * the place of the real one is known. */
            bool shares = shares_frame(frame, call);
            if (is_above &&
                !(shares && dwell_frame_below_regions(frame)->edge->hook != DWELL_HOOK_CYG) &&
                (dwell_real_stack_holds(stack, position - WORD, call->return_address) ||
                 returns_below(call, position)))
                break;
            if (shares)
                return (struct dwell_caller){
                    .frame = frame, .edge_flags = DWELL_EDGE_SHARES_FRAME, .is_certain = true};
        }
    }
    return (struct dwell_caller){.frame = frame};
}

static bool lacks_unwind_table(uintptr_t code)
{
    return !dwell_extents_find(dwell_modules_identify(code), code).size;
}

/* Exit hooks keep the stack right until something skips them. The code that a signal handler
 * returns to often has no table, and needs none. */
static void note_guess(const struct dwell_call *call, bool has_dead_frames, bool may_be_handler)
{
    bool has_no_exit = call->hook == DWELL_HOOK_MCOUNT;
    if (!DWELL_ARCH_UNWINDS)
        return;
    if (((has_no_exit || has_dead_frames || dwell_parking_is_used()) &&
         lacks_unwind_table(call->site)) ||
        (has_no_exit && !may_be_handler &&
         dwell_modules_unwind_table(dwell_modules_identify(call->return_address)) &&
         lacks_unwind_table(call->return_address - 1)))
        dwell_output_note_loss(DWELL_LOSS_UNWIND_TABLES);
}

struct dwell_caller dwell_ancestry_find_caller(struct dwell_real_stack *stack,
                                               const struct dwell_call *call)
{
    struct dwell_frame *top = dwell_frame_at(dwell_self.top);
    bool is_near = dwell_frame_is_root(top) ||
                   dwell_frame_position(top) - call->position < DWELL_SMALLEST_SIGNAL_FRAME;
    bool on_alternate = is_near ? dwell_real_stack_is_alternate(stack, call->position)
                                : dwell_real_stack_check_alternate(stack, call->position);
    dwell_arch_hush_valgrind(1);
    struct dwell_caller caller = search_by_position(stack, top, call, on_alternate);
    if (!caller.is_certain && !dwell_frame_is_root(caller.frame) &&
        !dwell_unwind_to_caller(stack, call, &caller.frame)) {
        caller.frame = skip_to_returnee(skip_overwritten(stack, caller.frame), call);
        note_guess(call, caller.frame != top,
                   dwell_frame_position(caller.frame) - call->position >=
                       DWELL_SMALLEST_SIGNAL_FRAME);
    }
    caller.by_signal =
        on_alternate && !dwell_real_stack_is_alternate(stack, dwell_frame_position(caller.frame));
    dwell_arch_hush_valgrind(-1);
    return caller;
}

DWELL_HOOK_CODE __attribute__((flatten)) struct dwell_frame *
dwell_ancestry_find_running(struct dwell_real_stack *stack, struct dwell_frame *top,
                            uintptr_t pointer)
{
    struct dwell_frame *frame = dwell_frame_at(top);
    if (dwell_real_stack_is_alternate(stack, pointer))
        return frame;
    /* A frame far below the pointer is on another stack, which says nothing about it. */
    while (pointer - dwell_frame_position(frame) - 1 < LARGEST_FRAME && !dwell_frame_is_root(frame))
        frame = dwell_frame_below(frame);
    dwell_arch_hush_valgrind(1);
    frame = skip_overwritten(stack, frame);
    dwell_arch_hush_valgrind(-1);
    while (dwell_frame_is_spent(frame))
        frame = dwell_frame_below(frame);
    return frame;
}
