/* SPDX-License-Identifier: MIT
 * The part of calls.h that finds the edge of a call, and opens its frame. */
#include "calls.h"

#include "early.h"
#include "guess.h"
#include "pause.h"
#include "steps.h"
#include "system.h"
#include "twins.h"

/* Whether the result will hold until the slots are emptied. */
DWELL_INLINE bool identify(struct dwell_call *call)
{
    call->identity = call->function;
    if (dwell_likely(!dwell_modules_need_tag(call->function)))
        return true;
    bool is_lasting;
    call->identity = dwell_modules_tag(call->function, &is_lasting);
    return is_lasting;
}

DWELL_INLINE uint64_t variant_of(const struct dwell_caller *caller, const struct dwell_call *call)
{
    uint64_t paused = dwell_is_paused() ? DWELL_VARIANT_PAUSED : 0;
    if (caller->edge_flags & DWELL_EDGE_TAIL)
        return paused ^ DWELL_VARIANT_TAIL;
    if (caller->by_signal)
        return paused ^ DWELL_VARIANT_UNVOUCHED;
    return paused ^ dwell_tree_distance(caller->frame->position, call->position);
}

/* Whether a guess that leads to a known edge may still be wrong. */
DWELL_INLINE bool is_doubtful(const struct dwell_caller *caller, const struct dwell_call *call)
{
    return !DWELL_ARCH_PG_KEEPS_FRAME_POINTER && call->hook == DWELL_HOOK_MCOUNT &&
           !caller->is_certain && dwell_frame_is_doubtful(caller->frame, call->return_address);
}

DWELL_INLINE struct dwell_edge *find_edge(const struct dwell_caller *caller,
                                          const struct dwell_call *call)
{
    return dwell_tree_find(caller->frame->edge, call->identity, variant_of(caller, call));
}

static struct dwell_edge *obtain_edge(struct dwell_thread *thread,
                                      const struct dwell_caller *caller,
                                      const struct dwell_call *call)
{
    struct dwell_edge *edge = find_edge(caller, call);
    if (!edge)
        edge = dwell_tree_add(thread, call, caller->frame->edge, variant_of(caller, call),
                              caller->edge_flags | (dwell_is_paused() ? DWELL_EDGE_PAUSED : 0));
    if (!edge)
        dwell_output_note_loss(DWELL_LOSS_MEMORY);
    return edge;
}

/* Takes back what mcount did at a twin, and sees to it that it does nothing there again. */
static void retract_twin(struct dwell_pass *pass, struct dwell_frame *frame)
{
    struct dwell_edge *edge = frame->edge;
    dwell_twins_add((uintptr_t)edge->site);
    edge->calls--;
    dwell_frames_clear_above(pass, frame);
    if (frame->position & DWELL_FRAME_TIMED) {
        pass->thread->record->owner = frame->outer_owner;
        frame->position = dwell_frame_position(frame);
    }
    dwell_frames_pop(pass, 0);
}

/* Corrects `*caller`. */
static struct dwell_edge *search_for_edge(struct dwell_pass *pass, const struct dwell_call *call,
                                          struct dwell_caller *caller)
{
    struct dwell_real_stack *stack = &pass->thread->real_stack;
    if (!caller->is_certain)
        *caller = dwell_ancestry_find_caller(stack, call);
    if (dwell_ancestry_is_twin(caller, call)) {
        retract_twin(pass, caller->frame);
        *caller = dwell_ancestry_find_caller(stack, call);
    }
    return obtain_edge(pass->thread, caller, call);
}

/* The guess led to no known edge, or past every frame. Looks harder, and corrects `*caller`. */
__attribute__((noinline)) static struct dwell_edge *
discover_edge(struct dwell_pass *pass, const struct dwell_call *call, struct dwell_caller *caller)
{
    if (!(caller->edge_flags & DWELL_EDGE_TAIL) && dwell_fibers_follow_call(pass, call))
        *caller = dwell_guess_caller(call);
    struct dwell_edge *edge = find_edge(caller, call);
    if (edge && !is_doubtful(caller, call) &&
        !dwell_real_stack_is_alternate(&pass->thread->real_stack, call->position))
        return edge;
    dwell_pass_begin_overhead(pass);
    edge = search_for_edge(pass, call, caller);
    dwell_pass_end_overhead(pass);
    return edge;
}

static void push_aside(struct dwell_pass *pass, struct dwell_call *call)
{
    struct dwell_caller caller = {0};
    identify(call);
    struct dwell_edge *edge = search_for_edge(pass, call, &caller);
    if (!edge)
        return;
    dwell_arch_increment(&edge->calls);
    dwell_frames_clear_above(pass, caller.frame);
    dwell_frames_place(pass->thread->record, edge, call->position, call->return_address);
}

/* For a call in a handler that has interrupted a hook. Returns whether it has been dealt with. */
__attribute__((noinline)) static bool enter_aside(struct dwell_thread *thread,
                                                  struct dwell_call *call)
{
    bool has_no_exit = call->hook == DWELL_HOOK_MCOUNT;
    if (!has_no_exit && !(thread->aside_top && dwell_call_may_continue(call, thread->aside_top)))
        return false;
    uint64_t signals = dwell_signals_block();
    if (!thread->aside_root)
        thread->aside_top = thread->aside_root = dwell_stack_create_aside(thread->record);
    if (thread->aside_root) {
        struct dwell_pass pass = {.thread = thread, .ledger = DWELL_NESTED};
        struct dwell_frame *top = dwell_self.top;
        thread->aside_root->edge = dwell_frame_at(top)->edge;
        dwell_self.top = thread->aside_top;
        if (has_no_exit)
            push_aside(&pass, call);
        else if (dwell_call_is_in_prologue(call))
            retract_twin(&pass, dwell_self.top);
        thread->aside_top = dwell_frame_at(dwell_self.top);
        while (dwell_self.top != thread->aside_top)
            dwell_frames_pop(&pass, 0);
        dwell_self.top = top;
    }
    dwell_signals_restore(signals);
    return has_no_exit;
}

DWELL_INLINE void remember(struct dwell_pass *pass, struct dwell_caller caller,
                           const struct dwell_call *call, struct dwell_edge *edge)
{
    /* A brief thread is done before pages for its slots would pay. */
    if (caller.by_signal || (!pass->thread->slots.windows_made && edge->calls < DWELL_COLD_CALLS))
        return;
    bool is_fresh = dwell_slots_is_fresh(caller.frame, call->key);
    if (is_fresh)
        dwell_pass_begin_overhead(pass);
    dwell_slots_remember(&pass->thread->slots, &caller, call, edge);
    if (is_fresh)
        dwell_pass_end_overhead(pass);
}

/* Null without memory. */
DWELL_INLINE struct dwell_edge *find_call(struct dwell_pass *pass, const struct dwell_call *call,
                                          struct dwell_caller *caller)
{
    *caller = dwell_guess_caller(call);
    struct dwell_edge *edge = find_edge(caller, call);
    if (dwell_unlikely(!edge || is_doubtful(caller, call) ||
                       (dwell_frame_is_root(caller->frame) && caller->frame != dwell_self.top))) {
        struct dwell_caller found = *caller;
        DWELL_WITH_COPY_OF(pass, edge = discover_edge(&copy, call, &found));
        *caller = found;
    }
    return edge;
}

/* The frames above the caller's may be those of open regions, and its own that of an ended one. */
__attribute__((noinline)) static struct dwell_edge *
find_among_regions(struct dwell_pass *pass, const struct dwell_call *call,
                   struct dwell_caller *caller, struct dwell_edge *edge)
{
    dwell_step_check_inlined_above(caller->frame);
    dwell_frames_pop_above(pass, caller->frame, DWELL_EDGE_LATE_EXIT);
    if (!pass->thread->regions->has_orphans && !dwell_frame_is_spent(caller->frame))
        return edge;
    dwell_regions_align(pass);
    return find_call(pass, call, caller);
}

DWELL_INLINE void enter_by_search(struct dwell_pass *pass, struct dwell_call *call)
{
    bool is_lasting = identify(call);
    struct dwell_caller caller;
    struct dwell_edge *edge = find_call(pass, call, &caller);
    if (dwell_unlikely(pass->thread->regions) && edge && !(caller.edge_flags & DWELL_EDGE_TAIL) &&
        !pass->outer_hook) {
        struct dwell_caller found = caller;
        DWELL_WITH_COPY_OF(pass, edge = find_among_regions(&copy, call, &found, edge));
        caller = found;
    }
    if (dwell_unlikely(!edge))
        return;
    dwell_arch_increment(&edge->calls);
    if (call->key.tag && is_lasting &&
        (!(edge->entry.variant & DWELL_VARIANT_TIMED) || (edge->flags & DWELL_EDGE_TRACED)))
        remember(pass, caller, call, edge);
    if (caller.edge_flags & DWELL_EDGE_TAIL) {
        /* The callee takes over its caller's place, as it has on the real stack. */
        dwell_frames_clear_above(pass, caller.frame);
        dwell_frames_pop(pass, call->hook == DWELL_HOOK_MCOUNT ? DWELL_EDGE_LATE_EXIT : 0);
    } else if (dwell_likely(!pass->outer_hook)) {
        dwell_step_check_inlined_above(caller.frame);
        dwell_frames_pop_above(pass, caller.frame, DWELL_EDGE_LATE_EXIT);
    }
    dwell_frames_push(pass, edge, call);
    if ((caller.edge_flags & DWELL_EDGE_TAIL) && call->hook != DWELL_HOOK_MCOUNT)
        dwell_step_keep_regions(pass);
}

DWELL_HOOK_CODE void dwell_calls_enter(struct dwell_call *call)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread) && !(thread = dwell_thread_start())) {
        dwell_early_enter(call);
        return;
    }
    if (call->hook == DWELL_HOOK_MCOUNT && dwell_twins_contain(call->site))
        return;
    struct dwell_pass pass = dwell_step_open(thread, call->position);
    if (dwell_unlikely(pass.outer_hook) && enter_aside(thread, call))
        return;
    dwell_step_begin(&pass);
    struct dwell_edge *edge = dwell_slots_find_traced(dwell_self.top, call);
    if (edge) {
        dwell_arch_increment(&edge->calls);
        dwell_frames_push(&pass, edge, call);
    } else {
        enter_by_search(&pass, call);
    }
    dwell_step_end(&pass);
}

void dwell_calls_inherit(struct dwell_pass *pass, const struct dwell_frame *frame)
{
    const struct dwell_edge *old = frame->edge;
    struct dwell_call call = dwell_call_along(old);
    call.position = dwell_frame_position(frame);
    call.return_address = (uintptr_t)frame->return_address;
    struct dwell_caller caller = {.frame = dwell_frame_at(dwell_self.top),
                                  .edge_flags = old->flags & DWELL_EDGE_SHARES_FRAME};
    identify(&call);
    struct dwell_edge *edge = obtain_edge(pass->thread, &caller, &call);
    if (edge)
        dwell_frames_push(pass, edge, &call);
}

DWELL_HOOK_CODE struct dwell_edge *dwell_calls_edge(struct dwell_pass *pass,
                                                    struct dwell_edge *from,
                                                    const struct dwell_call *call, uint8_t flags)
{
    struct dwell_caller stand_in = {
        .frame = &(struct dwell_frame){.edge = from}, .edge_flags = flags, .by_signal = true};
    struct dwell_edge *edge = find_edge(&stand_in, call);
    if (dwell_unlikely(!edge)) {
        dwell_pass_begin_overhead(pass);
        edge = obtain_edge(pass->thread, &stand_in, call);
        dwell_pass_end_overhead(pass);
    }
    return edge;
}

DWELL_HOOK_CODE struct dwell_frame *dwell_calls_open(struct dwell_pass *pass,
                                                     const struct dwell_frame *caller,
                                                     struct dwell_edge *from,
                                                     struct dwell_call *call)
{
    identify(call);
    struct dwell_edge *edge = dwell_calls_edge(pass, from, call, 0);
    if (!edge)
        return NULL;
    dwell_arch_increment(&edge->calls);
    dwell_frames_pop_above(pass, caller, DWELL_EDGE_LATE_EXIT);
    dwell_frames_push(pass, edge, call);
    return dwell_self.top->edge == edge ? dwell_self.top : NULL;
}
