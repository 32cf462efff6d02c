/* SPDX-License-Identifier: MIT */
#include "calls.h"

#include "early.h"
#include "frames.h"
#include "guess.h"
#include "nesting.h"
#include "pause.h"
#include "system.h"

/* Functions that are not inlined get a copy, which keeps the original in registers. */
#define WITH_COPY_OF(pass, call)        \
    __extension__({                     \
        struct dwell_pass copy = *pass; \
        bool result = (call);           \
        *pass = copy;                   \
        result;                         \
    })

/* A tick since the last hook may mean that the thread has waited. */
DWELL_INLINE bool take_tick(void)
{
    const volatile uint64_t *tick_word = dwell_process.tick_word;
    if (!tick_word && !DWELL_ARCH_COUNTER_IS_CHEAP)
        return true;
    uint64_t tick = tick_word ? *tick_word : dwell_clock_counted_tick();
    if (dwell_likely(tick == dwell_self.tick))
        return false;
    dwell_self.tick = tick;
    return true;
}

DWELL_INLINE struct dwell_pass open_pass(struct dwell_thread *thread, uintptr_t position)
{
    return (struct dwell_pass){.thread = thread,
                               .outer_hook = dwell_nesting_begin(thread, position)};
}

DWELL_INLINE void begin_unsettled(struct dwell_pass *pass)
{
    if (dwell_unlikely(pass->thread->fibers.turn & DWELL_TURN_STOLEN))
        WITH_COPY_OF(pass, (dwell_fibers_give_up(&copy), true));
    /* Fast paths fail as long as a boundary is on top. */
    const struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely(top->position == DWELL_FRAME_BOUNDARY))
        dwell_self.top = top->link;
}

DWELL_INLINE void begin(struct dwell_pass *pass)
{
    begin_unsettled(pass);
    if (take_tick())
        dwell_pass_settle(pass);
}

DWELL_INLINE void end(const struct dwell_pass *pass)
{
    dwell_pass_end(pass);
    dwell_nesting_end(pass->outer_hook);
}

DWELL_INLINE bool follow(struct dwell_pass *pass, uintptr_t position, uintptr_t code)
{
    return WITH_COPY_OF(pass, dwell_fibers_follow(&copy, (struct dwell_spot){position, code}));
}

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

/* With -finstrument-functions -pg, a function calls mcount and then its other hook. This takes
 * back what mcount did, and sees to it that it does nothing there again. */
static void retract_twin(struct dwell_pass *pass, struct dwell_frame *frame)
{
    struct dwell_edge *edge = frame->edge;
    dwell_tree_add_twin((uintptr_t)edge->site);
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

/* Nothing on the real stack shows that an inlined call is over, so the calls that its host has made
 * since then were put under it. */
DWELL_INLINE void check_for_inlined_above(const struct dwell_frame *frame)
{
    if (dwell_unlikely(frame != dwell_self.top) && dwell_frame_position(frame + 1) &&
        (frame[1].edge->flags & DWELL_EDGE_SHARES_FRAME))
        dwell_output_note_loss(DWELL_LOSS_INLINED_EXITS);
}

DWELL_INLINE void enter_by_search(struct dwell_pass *pass, struct dwell_call *call)
{
    bool is_lasting = identify(call);
    struct dwell_caller caller = dwell_guess_caller(call);
    struct dwell_edge *edge = find_edge(&caller, call);
    if (dwell_unlikely(!edge || is_doubtful(&caller, call) ||
                       (dwell_frame_is_root(caller.frame) && caller.frame != dwell_self.top))) {
        struct dwell_caller found = caller;
        if (!WITH_COPY_OF(pass, edge = discover_edge(&copy, call, &found)))
            return;
        caller = found;
    }
    dwell_arch_increment(&edge->calls);
    if (call->key.tag && is_lasting &&
        (!(edge->entry.variant & DWELL_VARIANT_TIMED) || (edge->flags & DWELL_EDGE_TRACED)))
        remember(pass, caller, call, edge);
    if (caller.edge_flags & DWELL_EDGE_TAIL) {
        /* The callee takes over its caller's place, as it has on the real stack. */
        dwell_frames_clear_above(pass, caller.frame);
        dwell_frames_pop(pass, call->hook == DWELL_HOOK_MCOUNT ? DWELL_EDGE_LATE_EXIT : 0);
    } else if (dwell_likely(!pass->outer_hook)) {
        check_for_inlined_above(caller.frame);
        dwell_frames_pop_above(pass, caller.frame, DWELL_EDGE_LATE_EXIT);
    }
    dwell_frames_push(pass, edge, call);
}

DWELL_HOOK_CODE void dwell_calls_enter(struct dwell_call *call)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread) && !(thread = dwell_thread_start())) {
        dwell_early_enter(call);
        return;
    }
    if (call->hook == DWELL_HOOK_MCOUNT && dwell_tree_is_twin(call->site))
        return;
    struct dwell_pass pass = open_pass(thread, call->position);
    if (dwell_unlikely(pass.outer_hook) && enter_aside(thread, call))
        return;
    begin(&pass);
    struct dwell_edge *edge = dwell_slots_find_traced(dwell_self.top, call);
    if (edge) {
        dwell_arch_increment(&edge->calls);
        dwell_frames_push(&pass, edge, call);
    } else {
        enter_by_search(&pass, call);
    }
    end(&pass);
}

/* An exit that matches no frame is ignored: its call began before recording did. */
DWELL_INLINE void leave(struct dwell_pass *pass, struct dwell_frame *frame, uintptr_t tail_target)
{
    if (dwell_likely(frame)) {
        check_for_inlined_above(frame);
        dwell_frames_clear_above(pass, frame);
        if (!tail_target) {
            dwell_frames_pop(pass, 0);
        } else {
            dwell_frame_mark_leaving(frame, tail_target);
            /* If the target has no hooks, the poll after the call is what ends the timing. */
            if (frame->position & DWELL_FRAME_TIMED)
                dwell_self.tick = DWELL_NO_TICK;
        }
    }
    end(pass);
}

DWELL_INLINE struct dwell_frame *frame_at(const struct dwell_thread *thread, uintptr_t position)
{
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
    while (dwell_frame_position(frame) < position ||
           (dwell_frame_position(frame) > position &&
            dwell_real_stack_is_alternate(&thread->real_stack, dwell_frame_position(frame))))
        frame = dwell_frame_below(frame);
    return dwell_frame_position(frame) == position ? frame : NULL;
}

DWELL_HOOK_CODE void dwell_calls_return(uintptr_t position, uintptr_t tail_target)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread)) {
        if (!tail_target)
            dwell_early_leave(*(const uintptr_t *)position);
        return;
    }
    struct dwell_pass pass = open_pass(thread, position);
    begin(&pass);
    struct dwell_frame *frame = frame_at(thread, position);
    if (dwell_unlikely(!frame) && follow(&pass, position, *(const uintptr_t *)position))
        frame = frame_at(thread, position);
    leave(&pass, frame, tail_target);
}

/* A function that has both kinds of hook may have jumped to a part of itself, which mcount alone
 * has seen. */
DWELL_INLINE bool is_call_of(const struct dwell_frame *frame, uintptr_t function,
                             uintptr_t return_address)
{
    return frame->return_address == return_address &&
           (DWELL_FUNCTION_ADDRESS(frame->edge->function) == function ||
            frame->edge->hook == DWELL_HOOK_MCOUNT);
}

/* Deeper calls of a recursion may have ended unseen, so it is the last such frame up to the hook's
 * position; or else the first beyond it. Null if there is none. */
DWELL_INLINE struct dwell_frame *exited_frame(uintptr_t function, uintptr_t return_address,
                                              uintptr_t position, bool is_gone)
{
    /* Arguments that were pushed at one hook may have been popped by the other. */
    enum { SLACK = 128 };
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top), *found = NULL;
    for (uintptr_t at; (at = dwell_frame_position(frame)) <= position - is_gone;
         frame = dwell_frame_below(frame))
        if (is_call_of(frame, function, return_address) && (is_gone || at + SLACK >= position) &&
            !(found && dwell_frame_position(found) == at))
            found = frame;
    for (; !found && !is_gone && !dwell_frame_is_root(frame); frame = dwell_frame_below(frame))
        if (is_call_of(frame, function, return_address))
            found = frame;
    return found;
}

DWELL_HOOK_CODE void dwell_calls_exit(uintptr_t function, uintptr_t return_address,
                                      struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread)) {
        dwell_early_leave(return_address);
        return;
    }
    struct dwell_pass pass = open_pass(thread, spot.position);
    begin(&pass);
    bool is_gone = spot.code == return_address;
    struct dwell_frame *frame = dwell_self.top;
    if (dwell_unlikely(!dwell_frame_exits_at(frame, spot.position, is_gone) ||
                       !is_call_of(frame, function, return_address))) {
        follow(&pass, spot.position, spot.code);
        frame = exited_frame(function, return_address, spot.position, is_gone);
    }
    leave(&pass, frame, 0);
}

DWELL_HOOK_CODE void dwell_calls_poll(uintptr_t position, uintptr_t return_address)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread) {
        /* In the child of a raw clone, the old stack is the parent's. */
        if (dwell_self.generation)
            dwell_thread_detach();
        return;
    }
    struct dwell_pass pass = open_pass(thread, position);
    begin_unsettled(&pass);
    follow(&pass, position, return_address);
    struct dwell_frame *top = dwell_frame_at(dwell_self.top), *live = top;
    const struct dwell_frame *callee = NULL;
    for (; dwell_frame_position(live) <= position; live = dwell_frame_below(live))
        callee = live;
    /* Dead frames are from this very call, or from a wait that a jump has cut short; or else they
     * were dead all through the call. */
    bool just_ended =
        callee && (callee->return_address == return_address || thread->record->awaited);
    if ((take_tick() || thread->record->awaited ||
         (callee && !just_ended && (top->position & DWELL_FRAME_TIMED))) &&
        pass.ledger == DWELL_UNSETTLED)
        dwell_pass_settle_on(&pass, just_ended ? top : live, thread->ledger.long_interval_ns);
    thread->record->awaited = DWELL_WAIT_NONE;
    dwell_frames_pop_above(&pass, live, just_ended ? 0 : DWELL_EDGE_LATE_EXIT);
    end(&pass);
}

DWELL_HOOK_CODE struct dwell_frame *dwell_calls_running(struct dwell_thread *thread,
                                                        struct dwell_spot spot)
{
    struct dwell_pass pass = open_pass(thread, spot.position);
    begin_unsettled(&pass);
    follow(&pass, spot.position, spot.code);
    end(&pass);
    struct dwell_frame *frame =
        dwell_ancestry_find_running(&thread->real_stack, dwell_self.top, spot.position);
    /* One that is just there has either jumped here or returned. */
    bool has_returned = dwell_frame_position(frame) == spot.position && spot.code &&
                        frame->return_address != spot.code;
    return has_returned ? dwell_frame_below(frame) : frame;
}

void dwell_calls_inherit(struct dwell_pass *pass, const struct dwell_frame *frame)
{
    const struct dwell_edge *old = frame->edge;
    struct dwell_call call = {.hook = old->hook,
                              .function = DWELL_FUNCTION_ADDRESS(old->function),
                              .site = (uintptr_t)old->site,
                              .position = dwell_frame_position(frame),
                              .return_address = (uintptr_t)frame->return_address};
    struct dwell_caller caller = {.frame = dwell_frame_at(dwell_self.top),
                                  .edge_flags = old->flags & DWELL_EDGE_SHARES_FRAME};
    identify(&call);
    struct dwell_edge *edge = obtain_edge(pass->thread, &caller, &call);
    if (edge)
        dwell_frames_push(pass, edge, &call);
}

void dwell_calls_abandon_above(struct dwell_thread *thread, const struct dwell_frame *frame)
{
    struct dwell_pass pass = open_pass(thread, DWELL_CALLER_POSITION());
    begin(&pass);
    dwell_frames_clear_above(&pass, frame);
    end(&pass);
}

void dwell_calls_settle(struct dwell_thread *thread)
{
    struct dwell_pass pass = open_pass(thread, DWELL_CALLER_POSITION());
    begin(&pass);
    dwell_pass_settle(&pass);
    end(&pass);
}
