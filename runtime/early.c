/* SPDX-License-Identifier: MIT */
#include "early.h"

#include <errno.h>

#include "output.h"
#include "tree.h"

enum { MOST_CONTEXTS = 1024 };

/* Index 0 is the root. A parent comes before its children. */
static struct context {
    struct dwell_call call; /* the latest */
    uint64_t calls;
    size_t parent;
    bool shares_frame;
    struct dwell_edge *edge;
} contexts[MOST_CONTEXTS];

static size_t last, current;
static bool is_over, has_dropped;

bool dwell_early_is_over(void)
{
    static const void *volatile const relocated = &last;
    if (is_over)
        return true;
    /* libc sets this name once it has thread-locals and the environment. */
    if (relocated != &last || !program_invocation_name || !*program_invocation_name)
        return false;
    dwell_barrier();
    return dwell_self.tick_word && dwell_self.tick_word != &dwell_self.tick;
}

static bool shares_frame(const struct dwell_call *open, const struct dwell_call *call)
{
    return call->hook == DWELL_HOOK_CYG && open->return_address == call->return_address &&
           open->site != call->site && open->position >= call->position;
}

static bool is_earlier_callee(const struct dwell_call *open, const struct dwell_call *call)
{
    return open->position < call->caller_position && open->caller_position == call->caller_position;
}

void dwell_early_enter(const struct dwell_call *call)
{
    if (dwell_early_is_over())
        return;
    if (call->hook == DWELL_HOOK_FENTRY)
        dwell_arch_prepare_early_hooks();
    while (current && !shares_frame(&contexts[current].call, call) &&
           (contexts[current].call.position <= call->position ||
            is_earlier_callee(&contexts[current].call, call)))
        current = contexts[current].parent;

    size_t index = current + 1;
    while (index <= last &&
           (contexts[index].parent != current || contexts[index].call.site != call->site))
        index++;
    if (index == MOST_CONTEXTS) {
        has_dropped = true;
        return;
    }
    last = index > last ? index : last;
    struct context *context = &contexts[index];
    context->call = *call;
    context->calls++;
    context->parent = current;
    context->shares_frame = current && shares_frame(&contexts[current].call, call);
    if (call->hook != DWELL_HOOK_LEAF && call->hook != DWELL_HOOK_TINY)
        current = index;
}

void dwell_early_leave(uintptr_t return_address)
{
    if (!current || contexts[current].call.return_address != return_address)
        return;
    /* A function that has both kinds of hook leaves both contexts. */
    bool is_twin = contexts[current].shares_frame &&
                   contexts[contexts[current].parent].call.hook == DWELL_HOOK_MCOUNT;
    current = contexts[is_twin ? contexts[current].parent : current].parent;
}

void dwell_early_end(void)
{
    is_over = true;
    current = 0;
    struct dwell_thread *thread = last ? dwell_thread_start() : NULL;
    if (!thread)
        return;
    contexts->edge = thread->record->root;
    for (struct context *context = contexts + 1; context <= contexts + last; context++) {
        struct dwell_edge *from = contexts[context->parent].edge;
        context->call.identity = context->call.function;
        if (from)
            context->edge = dwell_tree_add(thread, &context->call, from, DWELL_VARIANT_UNVOUCHED,
                                           context->shares_frame ? DWELL_EDGE_SHARES_FRAME : 0);
        if (context->edge)
            context->edge->calls += context->calls;
    }
    if (has_dropped)
        dwell_output_note_loss(DWELL_LOSS_EARLY);
}
