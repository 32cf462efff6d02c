/* SPDX-License-Identifier: MIT */
#include "fibers.h"

#include "extents.h"
#include "frames.h"
#include "parking.h"
#include "system.h"

enum {
    /* An exit hook may run this far above its frame. */
    SLACK = 1024,
    /* A signal frame, or a library between two instrumented functions, takes less than this; and a
     * fiber leaves more than this of its stack unused. */
    NEAR = 8192,
    FAR = 256 * 1024,
    LARGEST_FRAME = 1 << 20,
    MOST_DEAD_FRAMES = 16,
    TURN = 4,
};

/* Why a spot may be on the stack of some frames, from the weakest reason up. */
enum reason { NO_REASON, SAME_REGION, SAME_FUNCTION, NEARNESS, BOTH };

struct fit {
    enum reason reason;
    uintptr_t gap;
    struct dwell_frame *frame;
};

struct search {
    struct dwell_thread *thread;
    struct dwell_spot spot;
    struct fit best;
    /* Whose frames fit best; neither, for the current ones. */
    struct dwell_parked *parked;
    struct dwell_thread *victim;
    uint32_t victim_turn;
};

static struct dwell_pool travellers;

/* What the function of a new ucontext returns to. */
static uintptr_t context_start;

void dwell_fibers_reset(void)
{
    travellers = (struct dwell_pool){0};
    static ucontext_t context;
    static uintptr_t stack[128];
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    if (!context_start)
        makecontext(&context, dwell_fibers_reset, 0);
    context_start = dwell_arch_context_return(&context);
}

static bool is_native(struct dwell_real_stack *stack, const struct dwell_frame *outermost)
{
    return outermost->return_address != context_start &&
           dwell_real_stack_is_own(stack, dwell_frame_position(outermost));
}

static enum reason find_reason(const struct search *search, const struct fit *fit,
                               const struct dwell_frame *outermost)
{
    struct dwell_real_stack *stack = &search->thread->real_stack;
    const struct dwell_edge *edge = fit->frame->edge;
    uintptr_t code = search->spot.code;
    if (fit->gap < LARGEST_FRAME &&
        ((!fit->gap && fit->frame->return_address == code) ||
         dwell_extents_are_one(edge->site_module, (uintptr_t)edge->site, code)))
        return fit->gap < NEAR ? BOTH : SAME_FUNCTION;
    if (fit->gap < NEAR)
        return NEARNESS;
    /* A program that makes one fiber with makecontext makes them all so, and they are known. */
    bool is_same = dwell_real_stack_is_own(stack, search->spot.position)
                       ? is_native(stack, outermost)
                       : outermost->return_address == context_start && fit->gap < FAR;
    return is_same ? SAME_REGION : NO_REASON;
}

/* The frames at and above the spot. */
static struct dwell_frame *first_above(const struct search *search, struct dwell_frame *top)
{
    struct dwell_frame *frame = dwell_frame_at(top);
    while (
        !dwell_frame_is_root(frame) &&
        (dwell_frame_position(frame) < search->spot.position - SLACK ||
         dwell_real_stack_is_alternate(&search->thread->real_stack, dwell_frame_position(frame))))
        frame = dwell_frame_below(frame);
    return frame;
}

static struct fit fit_of(const struct search *search, struct dwell_frame *frame,
                         const struct dwell_frame *outermost)
{
    uintptr_t position = dwell_frame_position(frame);
    struct fit fit = {.frame = frame,
                      .gap =
                          position > search->spot.position ? position - search->spot.position : 0};
    fit.reason = find_reason(search, &fit, outermost);
    return fit;
}

static bool is_better(struct fit fit, struct fit other)
{
    return fit.reason != other.reason ? fit.reason > other.reason
                                      : fit.reason != NO_REASON && fit.gap < other.gap;
}

/* Whether its stack has since become part of the current one. */
static bool is_overrun(const struct search *search, const struct dwell_parked *parked)
{
    struct dwell_real_stack *stack = &search->thread->real_stack;
    const struct dwell_frame *outermost = dwell_stack_outermost(search->thread->record);
    if (dwell_frame_is_root(outermost))
        return false;
    if (is_native(stack, outermost))
        return is_native(stack, parked->snapshot.places + 1);
    uintptr_t innermost = dwell_frame_position(dwell_frame_at(dwell_self.top));
    return innermost <= parked->outermost && parked->outermost <= dwell_frame_position(outermost) &&
           !dwell_real_stack_is_alternate(stack, innermost);
}

static bool consider_parked(struct dwell_parked *parked, void *data)
{
    struct search *search = data;
    struct dwell_frame *frame =
        first_above(search, __atomic_load_n(&parked->snapshot.top, __ATOMIC_ACQUIRE));
    if (dwell_frame_is_root(frame) || is_overrun(search, parked))
        return false;
    struct fit fit = fit_of(search, frame, parked->snapshot.places + 1);
    if (!is_better(fit, search->best))
        return false;
    /* The memory of a fiber that was given up may hold anything by now. */
    for (int i = 0; !dwell_ancestry_is_intact(&search->thread->real_stack, frame); i++)
        if (i == MOST_DEAD_FRAMES || dwell_frame_is_root(frame = dwell_frame_below(frame)))
            return false;
    if (frame != fit.frame &&
        !is_better(fit = fit_of(search, frame, parked->snapshot.places + 1), search->best))
        return false;
    search->best = fit;
    search->parked = parked;
    search->victim = NULL;
    return fit.reason >= NEARNESS;
}

static void search_parked(struct search *search)
{
    dwell_arch_hush_valgrind(1);
    dwell_parking_visit(search->spot.position - SLACK, search->spot.position + LARGEST_FRAME,
                        consider_parked, search);
    dwell_arch_hush_valgrind(-1);
}

/* A thread that has run no hook since it left a fiber still has that fiber's frames. */
static void search_threads(struct search *search)
{
    for (struct dwell_pooled *entry = dwell_pool_first(&travellers); entry; entry = entry->next) {
        struct dwell_thread *thread =
            (struct dwell_thread *)((char *)entry - offsetof(struct dwell_thread, fibers));
        uint32_t turn = __atomic_load_n(&thread->fibers.turn, __ATOMIC_SEQ_CST);
        const struct dwell_frame *outermost = dwell_stack_outermost(thread->record);
        if (thread == search->thread || turn % TURN ||
            dwell_frame_position(outermost) + SLACK - search->spot.position > 8 * LARGEST_FRAME)
            continue;
        struct dwell_frame *frame = first_above(search, dwell_stack_find_top(thread->record));
        struct fit fit =
            dwell_frame_is_root(frame) ? (struct fit){0} : fit_of(search, frame, outermost);
        if (fit.reason >= SAME_FUNCTION && is_better(fit, search->best))
            *search = (struct search){search->thread, search->spot, fit, NULL, thread, turn};
    }
}

/* Whether the spot is on the current stack, beyond doubt. Otherwise `search` has how well it fits.
 */
static bool stays(struct search *search)
{
    struct dwell_real_stack *stack = &search->thread->real_stack;
    uintptr_t position = search->spot.position;
    const struct dwell_frame *outermost = dwell_stack_outermost(search->thread->record);
    if (dwell_frame_position(dwell_frame_at(dwell_self.top)) - position < SLACK)
        return true;
    bool is_home = (dwell_frame_is_root(outermost) || is_native(stack, outermost)) &&
                   dwell_real_stack_is_own(stack, position);
    if ((is_home && !dwell_parking_is_used()) ||
        (dwell_real_stack_is_alternate(stack, position) &&
         dwell_real_stack_check_alternate(stack, position)))
        return true;
    if (!search->thread->fibers.pooled.is_taken)
        dwell_pool_add(&travellers, &search->thread->fibers.pooled);
    struct dwell_frame *frame = first_above(search, dwell_self.top);
    if (!dwell_frame_is_root(frame))
        search->best = fit_of(search, frame, outermost);
    else if (is_home)
        search->best = (struct fit){SAME_REGION, UINTPTR_MAX, frame};
    return false;
}

/* Null if its thread has parked it meanwhile. */
static struct dwell_parked *steal(struct dwell_thread *victim, uint32_t turn)
{
    struct dwell_frame *top = dwell_stack_find_top(victim->record);
    uint64_t position = top->position;
    struct dwell_parked *parked = dwell_frame_is_root(top) ? NULL : dwell_parking_fill(victim, top);
    if (!parked)
        return NULL;
    if (!__atomic_compare_exchange_n(&victim->fibers.turn, &turn, turn | DWELL_TURN_STOLEN, false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        dwell_parking_free(parked);
        return NULL;
    }
    /* Should the fiber go back there, this keeps its hooks off the fast path. */
    __atomic_compare_exchange_n(&top->position, &position, position | DWELL_FRAME_LEAVING, false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return parked;
}

/* `next` is the caller's own, or null for a stack that has no frames. */
static void switch_to(struct dwell_pass *pass, struct dwell_parked *next)
{
    struct dwell_thread *thread = pass->thread;
    dwell_pass_begin_overhead(pass);
    uint64_t signals = dwell_signals_block();
    uint32_t turn = thread->fibers.turn;
    bool keeps =
        !(turn & DWELL_TURN_STOLEN) && !dwell_frame_is_root(dwell_frame_at(dwell_self.top));
    struct dwell_parked *parked = keeps ? dwell_parking_fill(thread, dwell_self.top) : NULL;
    if (parked)
        dwell_parking_offer(parked);
    else if (keeps)
        dwell_output_note_loss(DWELL_LOSS_MEMORY);
    turn = __atomic_fetch_or(&thread->fibers.turn, DWELL_TURN_SWITCHING, __ATOMIC_SEQ_CST);
    if (parked && (turn & DWELL_TURN_STOLEN) && dwell_parking_claim(parked))
        dwell_parking_free(parked);

    dwell_snapshot_suspend(pass);
    if (next) {
        dwell_snapshot_resume(&next->snapshot, pass);
        dwell_parking_free(next);
    }
    __atomic_store_n(&thread->fibers.turn, (turn / TURN + 1) * TURN, __ATOMIC_SEQ_CST);
    dwell_signals_restore(signals);
    dwell_pass_end_overhead(pass);
}

void dwell_fibers_give_up(struct dwell_pass *pass)
{
    switch_to(pass, NULL);
}

/* Takes the frames that fit best, if they are not the current ones. */
static struct dwell_parked *take_best(struct search *search)
{
    struct search current = *search;
    search_parked(search);
    if (search->best.reason < NEARNESS && dwell_pool_first(&travellers)) {
        search_threads(search);
        struct dwell_parked *stolen =
            search->victim ? steal(search->victim, search->victim_turn) : NULL;
        if (stolen)
            return stolen;
        /* Another thread may have parked them since the first look. */
        *search = current;
        search_parked(search);
    }
    return search->parked && dwell_parking_claim(search->parked) ? search->parked : NULL;
}

bool dwell_fibers_follow(struct dwell_pass *pass, struct dwell_spot spot)
{
    struct search search = {.thread = pass->thread, .spot = spot};
    if (stays(&search))
        return false;
    struct dwell_parked *next = take_best(&search);
    if (!next && (search.best.reason || dwell_frame_is_root(dwell_frame_at(dwell_self.top)) ||
                  dwell_real_stack_check_alternate(&pass->thread->real_stack, spot.position)))
        return false;
    switch_to(pass, next);
    return true;
}

bool dwell_fibers_follow_call(struct dwell_pass *pass, const struct dwell_call *call)
{
    const struct dwell_frame *outermost = dwell_stack_outermost(pass->thread->record);
    const struct dwell_frame *top = dwell_frame_at(dwell_self.top);
    if (top->edge->hook == DWELL_HOOK_MCOUNT && dwell_call_may_continue(call, top))
        return false;
    bool is_inlined = call->hook == DWELL_HOOK_CYG && !dwell_call_is_in_prologue(call);
    if (call->return_address != context_start || is_inlined ||
        dwell_call_may_continue(call, outermost))
        return dwell_fibers_follow(
            pass,
            (struct dwell_spot){call->position, is_inlined ? call->site : call->return_address});
    if (!pass->thread->fibers.pooled.is_taken)
        dwell_pool_add(&travellers, &pass->thread->fibers.pooled);
    switch_to(pass, NULL);
    return true;
}

struct dwell_edge *dwell_fibers_locate(struct dwell_thread *thread, struct dwell_spot spot)
{
    struct search search = {.thread = thread, .spot = spot};
    if (stays(&search))
        return NULL;
    search_parked(&search);
    if (!search.parked)
        return search.best.reason ||
                       dwell_real_stack_check_alternate(&thread->real_stack, spot.position)
                   ? NULL
                   : thread->record->root;
    struct dwell_edge *edge =
        dwell_ancestry_find_running(&thread->real_stack, search.best.frame, spot.position)->edge;
    bool is_usable = search.parked->snapshot.thread == thread && !(edge->flags & DWELL_EDGE_MERGED);
    return is_usable ? edge : thread->record->root;
}
