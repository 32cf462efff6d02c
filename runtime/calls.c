/* SPDX-License-Identifier: MIT */
#include "calls.h"

#include "guess.h"
#include "output.h"
#include "pass.h"
#include "pause.h"

/* A tick since the last hook may mean that the thread has waited. */
DWELL_INLINE bool take_tick(void)
{
    const volatile uint64_t *tick_word = dwell_process.tick_word;
    if (dwell_likely(tick_word && *tick_word == dwell_self.tick))
        return false;
    dwell_self.tick = tick_word ? *tick_word : DWELL_NO_TICK;
    return true;
}

DWELL_INLINE struct dwell_pass begin(struct dwell_thread *thread)
{
    struct dwell_pass pass = {.thread = thread};
    if (take_tick())
        dwell_pass_settle(&pass);
    /* Fast paths fail as long as a boundary is on top. */
    const struct dwell_frame *top = dwell_self.top;
    if (dwell_unlikely(top->position == DWELL_FRAME_BOUNDARY))
        dwell_self.top = top->link;
    return pass;
}

/* A call that ends inside a signal handler, while the ledger is held below, is not kept. */
DWELL_INLINE void keep_call(const struct dwell_pass *pass, struct dwell_edge *edge,
                            uint64_t start_ns)
{
    struct dwell_thread *thread = pass->thread;
    uint64_t end_ns = thread->record->stamp_ns;
    if (pass->ledger != DWELL_HOLDING)
        return;
    if (edge->flags & DWELL_EDGE_TRACED) {
        dwell_trace_add(&thread->trace, thread->record, edge, start_ns, end_ns);
    } else {
        dwell_timing_end_call(edge, end_ns - start_ns);
        dwell_timeline_add_call(thread, edge, start_ns, end_ns);
    }
}

/* Pops the top place. `late_flag` is DWELL_EDGE_LATE_EXIT if its call ended unseen. */
DWELL_INLINE void pop(struct dwell_pass *pass, uint8_t late_flag)
{
    struct dwell_frame *top = dwell_self.top;
    uint64_t position = top->position;
    if (position & DWELL_FRAME_TIMED) {
        dwell_pass_settle(pass);
        struct dwell_thread_record *record = pass->thread->record;
        keep_call(pass, top->edge, top->started_ns);
        top->edge->flags |= late_flag;
        record->owner = top->outer_owner;
    }
    if (dwell_unlikely(position == DWELL_FRAME_BOUNDARY))
        dwell_self.top = top->link;
    else if (dwell_likely(position != DWELL_ROOT_POSITION))
        dwell_stack_pop_to(top, top - 1);
}

/* Holes right above `frame` stay: they belong to a hook that a signal has interrupted. */
DWELL_INLINE void pop_frames_above(struct dwell_pass *pass, const struct dwell_frame *frame,
                                   uint8_t late_flag)
{
    for (const struct dwell_frame *top;
         (top = dwell_frame_at(dwell_self.top)) != frame && !dwell_frame_is_root(top);)
        pop(pass, late_flag);
}

DWELL_INLINE void pop_places_above(struct dwell_pass *pass, const struct dwell_frame *frame)
{
    while (dwell_self.top != frame && !dwell_frame_is_root(dwell_self.top))
        pop(pass, DWELL_EDGE_LATE_EXIT);
}

DWELL_INLINE void push(struct dwell_pass *pass, struct dwell_edge *edge,
                       const struct dwell_call *call)
{
    struct dwell_thread_record *record = pass->thread->record;
    bool timed = false;
    if (edge->entry.variant & DWELL_VARIANT_TIMED) {
        dwell_pass_settle(pass);
        timed = dwell_timing_begin_call(edge);
    }
    if (timed && call->hook == DWELL_HOOK_TINY) {
        /* Only a trace times it. With no exit hook, it ends as it starts. */
        keep_call(pass, edge, record->stamp_ns);
        return;
    }
    if (!timed && (call->hook == DWELL_HOOK_LEAF || call->hook == DWELL_HOOK_TINY))
        return;
    struct dwell_frame *place = dwell_stack_next_place(record);
    if (dwell_unlikely(!place)) {
        dwell_output_note_loss(DWELL_LOSS_MEMORY);
        return;
    }
    dwell_stack_push_at(place, edge, call->position, &call->return_address);
    if (timed) {
        place->started_ns = record->stamp_ns;
        place->outer_owner = record->owner;
        dwell_barrier();
        place->position = call->position | DWELL_FRAME_TIMED;
        dwell_barrier();
        record->owner = edge;
    }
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

DWELL_INLINE struct dwell_edge *find_edge(const struct dwell_caller *caller,
                                          const struct dwell_call *call)
{
    return dwell_tree_find(caller->frame->edge, call->function, variant_of(caller, call));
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
    dwell_tree_add_twin(edge->site);
    edge->calls--;
    pop_places_above(pass, frame);
    if (frame->position & DWELL_FRAME_TIMED) {
        pass->thread->record->owner = frame->outer_owner;
        frame->position = dwell_frame_position(frame);
    }
    pop(pass, 0);
}

/* The guess led to no known edge. Looks harder, and corrects `*caller`. */
__attribute__((noinline)) static struct dwell_edge *
discover_edge(struct dwell_pass *pass, const struct dwell_call *call, struct dwell_caller *caller)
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

DWELL_HOOK_CODE void dwell_calls_enter(const struct dwell_call *call)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread) && !(thread = dwell_thread_start()))
        return;
    struct dwell_pass pass = begin(thread);
    struct dwell_edge *edge = dwell_slots_find_traced(dwell_self.top, call);
    if (edge) {
        dwell_arch_increment(&edge->calls);
        push(&pass, edge, call);
        dwell_pass_end(&pass);
        return;
    }
    if (call->hook == DWELL_HOOK_MCOUNT && dwell_table_first(&dwell_self.edges, call->site)) {
        dwell_pass_end(&pass);
        return;
    }
    struct dwell_caller caller = dwell_guess_caller(call);
    edge = find_edge(&caller, call);
    if (dwell_unlikely(!edge)) {
        dwell_pass_begin_overhead(&pass);
        struct dwell_pass same_pass = pass; /* copies keep the originals in registers */
        struct dwell_caller found = caller;
        edge = discover_edge(&same_pass, call, &found);
        caller = found;
        dwell_pass_end_overhead(&pass);
    }
    if (dwell_likely(edge)) {
        dwell_arch_increment(&edge->calls);
        if (call->key.tag &&
            (!(edge->entry.variant & DWELL_VARIANT_TIMED) || (edge->flags & DWELL_EDGE_TRACED)))
            remember(&pass, caller, call, edge);
        if (caller.edge_flags & DWELL_EDGE_TAIL) {
            /* The callee takes over its caller's place, as it has on the real stack. */
            pop_places_above(&pass, caller.frame);
            pop(&pass, call->hook == DWELL_HOOK_MCOUNT ? DWELL_EDGE_LATE_EXIT : 0);
        } else {
            pop_frames_above(&pass, caller.frame, DWELL_EDGE_LATE_EXIT);
        }
        push(&pass, edge, call);
    }
    dwell_pass_end(&pass);
}

/* An exit that matches no frame is ignored: its call began before recording did. */
DWELL_INLINE void leave(struct dwell_thread *thread, struct dwell_frame *frame,
                        uintptr_t tail_target)
{
    struct dwell_pass pass = begin(thread);
    if (dwell_likely(frame)) {
        pop_places_above(&pass, frame);
        if (!tail_target) {
            pop(&pass, 0);
        } else {
            dwell_frame_mark_leaving(frame, tail_target);
            /* If the target has no hooks, the poll after the call is what ends the timing. */
            if (frame->position & DWELL_FRAME_TIMED)
                dwell_self.tick = DWELL_NO_TICK;
        }
    }
    dwell_pass_end(&pass);
}

DWELL_HOOK_CODE void dwell_calls_return(uintptr_t position, uintptr_t tail_target)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread))
        return;
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
    while (dwell_frame_position(frame) < position ||
           (dwell_frame_position(frame) > position &&
            dwell_ancestry_is_alternate(&thread->real_stack, dwell_frame_position(frame))))
        frame = dwell_frame_below(frame);
    leave(thread, dwell_frame_position(frame) == position ? frame : NULL, tail_target);
}

/* A function that has both kinds of hook may have jumped to a part of itself, which mcount alone
 * has seen. */
DWELL_INLINE bool is_exited_by(const struct dwell_frame *frame, uintptr_t function,
                               uintptr_t return_address, uintptr_t position)
{
    /* Arguments that were pushed at one hook may have been popped by the other. */
    enum { SLACK = 128 };
    return frame->return_address == return_address &&
           dwell_frame_position(frame) + SLACK >= position &&
           (frame->edge->function == function || frame->edge->hook == DWELL_HOOK_MCOUNT);
}

DWELL_HOOK_CODE void dwell_calls_exit(uintptr_t function, uintptr_t return_address,
                                      uintptr_t position)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (dwell_unlikely(!thread))
        return;
    struct dwell_frame *frame = dwell_frame_at(dwell_self.top);
    while (!dwell_frame_is_root(frame) && !is_exited_by(frame, function, return_address, position))
        frame = dwell_frame_below(frame);
    leave(thread, dwell_frame_is_root(frame) ? NULL : frame, 0);
}

DWELL_HOOK_CODE void dwell_calls_poll(uintptr_t position, uintptr_t return_address)
{
    struct dwell_thread *thread = dwell_thread_existing();
    if (!thread) {
        /* In the child of a raw clone, the old stack is the parent's. */
        dwell_thread_detach();
        return;
    }
    struct dwell_frame *top = dwell_frame_at(dwell_self.top), *live = top;
    const struct dwell_frame *callee = NULL;
    for (; dwell_frame_position(live) <= position; live = dwell_frame_below(live))
        callee = live;
    /* Dead frames are from this very call, or from a wait that a jump has cut short; or else they
     * were dead all through the call. */
    bool just_ended =
        callee && (callee->return_address == return_address || thread->record->awaited);
    struct dwell_pass pass = {.thread = thread};
    if (take_tick() || thread->record->awaited ||
        (callee && !just_ended && (top->position & DWELL_FRAME_TIMED)))
        dwell_pass_settle_on(&pass, just_ended ? top : live, thread->ledger.long_interval_ns);
    thread->record->awaited = DWELL_WAIT_NONE;
    pop_frames_above(&pass, live, just_ended ? 0 : DWELL_EDGE_LATE_EXIT);
    dwell_pass_end(&pass);
}

void dwell_calls_inherit(struct dwell_thread *thread, const struct dwell_call *call,
                         uint8_t edge_flags)
{
    struct dwell_pass pass = begin(thread);
    dwell_pass_begin_overhead(&pass);
    struct dwell_caller caller = {.frame = dwell_frame_at(dwell_self.top),
                                  .edge_flags = edge_flags};
    struct dwell_edge *edge = obtain_edge(thread, &caller, call);
    dwell_pass_end_overhead(&pass);
    if (edge)
        push(&pass, edge, call);
    dwell_pass_end(&pass);
}

void dwell_calls_abandon_all(struct dwell_thread *thread)
{
    struct dwell_pass pass = begin(thread);
    pop_places_above(&pass, NULL);
    dwell_pass_end(&pass);
}

void dwell_calls_settle(struct dwell_thread *thread)
{
    struct dwell_pass pass = begin(thread);
    dwell_pass_settle(&pass);
    dwell_pass_end(&pass);
}
