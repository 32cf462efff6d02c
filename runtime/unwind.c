/* SPDX-License-Identifier: MIT */
#include "unwind.h"

#include "extents.h"
#include "frame_rules.h"
#include "modules.h"
#include "stack.h"

enum { MOST_STEPS = 128 };

struct walk {
    struct dwell_real_stack *stack;
    struct dwell_registers registers;
    bool is_past_signal;
};

static bool read_saved(const struct walk *walk, uintptr_t end, uintptr_t words, uintptr_t *value)
{
    return !words || dwell_real_stack_read(walk->stack, end - words * sizeof(uintptr_t), value);
}

/* Only a signal that came in a system call is passed. At any other instruction, a frame may be
 * half made or half gone. */
static bool pass_signal(struct walk *walk)
{
    struct dwell_registers *registers = &walk->registers;
    const ucontext_t *context =
        dwell_modules_identify(registers->address) ? dwell_arch_signal_context(registers) : NULL;
    if (!context)
        return false;
    *registers = dwell_arch_interrupted(context);
    walk->is_past_signal = true;
    return dwell_modules_contains(dwell_modules_identify(registers->address),
                                  registers->address - 4) &&
           dwell_arch_follows_system_call(registers->address);
}

/* Makes the registers those of the caller. */
static bool step(struct walk *walk)
{
    struct dwell_registers *registers = &walk->registers;
    struct dwell_frame_rule rule = dwell_frame_rules_find(registers->address - 1);
    if (rule.base == DWELL_BASE_UNKNOWN)
        return false;
    uintptr_t end = (rule.base == DWELL_BASE_STACK ? registers->stack : registers->frame) +
                    rule.size * sizeof(uintptr_t);
    if (end < registers->stack || !read_saved(walk, end, rule.return_address, &registers->link) ||
        !read_saved(walk, end, rule.frame_pointer, &registers->frame) || !registers->link)
        return false;
    registers->address = dwell_arch_plain_address(registers->link);
    registers->stack = end;
    registers->link = 0;
    return true;
}

/* With no exit hook, the call may have returned, and its caller gone on to call another function
 * through the same pointer. */
static bool is_running(const struct dwell_frame *frame, uintptr_t code)
{
    const struct dwell_edge *edge = frame->edge;
    uintptr_t return_address = (uintptr_t)frame->return_address;
    if (edge->hook != DWELL_HOOK_MCOUNT)
        return true;
    struct dwell_extent extent = dwell_extents_find(edge->site_module, code - 1);
    /* A cold piece starts with its function's frame in place. */
    return dwell_extent_contains(extent, (uintptr_t)edge->site) ||
           (extent.size && dwell_frame_rules_find(extent.start).size > 1) ||
           (dwell_modules_contains(edge->site_module, return_address) &&
            edge->site - dwell_arch_call_target(return_address) < DWELL_ARCH_LONGEST_PROLOGUE);
}

/* Moves `*frame` down past the real frame that the last step left, unless one stands for it. */
static bool match(const struct walk *walk, struct dwell_spot left, struct dwell_frame **frame)
{
    uintptr_t start = left.position;
    bool on_alternate = dwell_real_stack_is_alternate(walk->stack, start);
    for (; !dwell_frame_is_root(*frame); *frame = dwell_frame_below(*frame)) {
        uintptr_t position = dwell_frame_position(*frame);
        if (dwell_real_stack_is_alternate(walk->stack, position) != on_alternate) {
            if (on_alternate)
                return false;
        } else if (position >= walk->registers.stack) {
            return false;
        } else if ((*frame)->return_address == walk->registers.address &&
                   dwell_frame_position(dwell_frame_host(*frame)) >= start &&
                   is_running(*frame, left.code)) {
            return true;
        }
    }
    return true;
}

__attribute__((noinline)) bool dwell_unwind_to_caller(struct dwell_real_stack *stack,
                                                      const struct dwell_call *call,
                                                      struct dwell_frame **frame)
{
    if (!DWELL_ARCH_UNWINDS)
        return false;
    struct walk walk = {.stack = stack,
                        .registers = {.address = (uintptr_t)__builtin_return_address(0),
                                      .stack = DWELL_CALLER_POSITION(),
                                      .frame = DWELL_CALLER_FRAME_POINTER()}};
    for (int i = 0; walk.registers.stack <= call->position; i++)
        if (i == MOST_STEPS || !step(&walk))
            return false;
    if (walk.registers.address != call->return_address)
        return false;

    /* Whatever lies in the callee's own frame is over. */
    bool is_found = match(&walk, (struct dwell_spot){.position = walk.registers.stack}, frame);
    struct dwell_frame *before_signal = *frame;
    for (int i = 0; !is_found && i < MOST_STEPS; i++) {
        struct dwell_spot left = {walk.registers.stack, walk.registers.address};
        if (!walk.is_past_signal)
            before_signal = *frame;
        if (walk.is_past_signal && dwell_is_hook(walk.registers.address)) {
            *frame = before_signal;
            return false;
        }
        if (step(&walk))
            is_found = match(&walk, left, frame);
        else if (!pass_signal(&walk))
            return false;
    }
    return is_found;
}
