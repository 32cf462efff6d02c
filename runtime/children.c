/* SPDX-License-Identifier: MIT */
#include "children.h"

#include "calls.h"
#include "merged.h"
#include "output.h"
#include "text.h"

struct dwell_edge *dwell_children_caller(struct dwell_thread *thread, struct dwell_spot spot)
{
    return dwell_merged_charge(thread, dwell_calls_running(thread, spot), 0, 0);
}

struct dwell_child *dwell_children_add(struct dwell_thread *thread, struct dwell_edge *caller,
                                       enum dwell_child_kind kind)
{
    struct dwell_child *child = dwell_output_record(&thread->child_chunk, DWELL_CHUNK_CHILDREN,
                                                    thread->record, sizeof *child);
    if (child) {
        child->kind = kind;
        child->start_ns = dwell_clock_read(CLOCK_MONOTONIC);
        dwell_barrier();
        child->edge = caller;
    }
    return child;
}

void dwell_children_name(struct dwell_child *child, const char *const *words)
{
    for (size_t length = 0; child && words && *words && length + 1 < sizeof child->command;
         words++) {
        struct dwell_text word =
            dwell_text_in(child->command + length, sizeof child->command - length);
        dwell_text_add(&word, *words);
        length += word.length + 1;
    }
}

void dwell_children_end(struct dwell_child *child, int wait_status)
{
    if (!child)
        return;
    child->wait_status = (uint32_t)wait_status;
    dwell_barrier();
    child->end_ns = dwell_clock_read(CLOCK_MONOTONIC);
}
