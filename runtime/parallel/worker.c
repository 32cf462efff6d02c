/* SPDX-License-Identifier: MIT */
#include "parallel/worker.h"

#include "memory.h"
#include "parallel/traffic.h"
#include "thread.h"

struct dwell_work {
    struct dwell_entry entry;
    const struct dwell_edge *edge;
    uint64_t ns;
    struct dwell_work *next;
};

static void add_work(struct dwell_thread *thread, const struct dwell_edge *edge, uint64_t ns)
{
    struct dwell_worker *worker = thread->worker;
    worker->compute_ns += ns;
    uint64_t key = dwell_table_mix((uintptr_t)edge);
    struct dwell_work *work = (struct dwell_work *)dwell_table_first(&thread->samples, key);
    if (dwell_unlikely(!work)) {
        if (!(work = dwell_memory_take(sizeof *work)))
            return;
        work->entry.key = key;
        work->edge = edge;
        dwell_table_insert(&thread->samples, &work->entry);
    }
    if (!work->ns) {
        work->next = worker->work;
        worker->work = work;
        worker->work_count++;
    }
    work->ns += ns;
}

bool dwell_worker_start(struct dwell_thread *thread)
{
    if (!dwell_table_ensure(&thread->samples) ||
        !(thread->worker = dwell_memory_take(sizeof *thread->worker)))
        return false;
    for (const struct dwell_chunk *chunk = thread->edge_chunk; chunk; chunk = chunk->next) {
        const struct dwell_edge *edges = (const struct dwell_edge *)(chunk + 1);
        for (size_t i = 0; i < (chunk->size - sizeof *chunk) / sizeof *edges; i++)
            if (edges[i].pool_ns && !(edges[i].flags & DWELL_EDGE_MERGED))
                add_work(thread, &edges[i], edges[i].pool_ns);
    }
    return true;
}

DWELL_HOOK_CODE void dwell_worker_charge(struct dwell_thread *thread, uint64_t ns)
{
    const struct dwell_worker *worker = thread->worker;
    if (ns && thread->record->owner != worker->library_owner && !worker->is_in_opaque_call)
        add_work(thread, thread->record->owner, ns);
}

/* Where there is not room for all, a systematic sample leaves each pool's sum unbiased. */
static void write_work(struct dwell_thread *thread)
{
    struct dwell_worker *worker = thread->worker;
    uint64_t room = dwell_stream_spare_items(&worker->stream);
    uint64_t unit = worker->work_count <= room
                        ? 1
                        : (worker->compute_ns - worker->written_compute_ns) / room + 1;
    uint64_t rest = dwell_table_mix(worker->compute_ns) % unit;
    for (const struct dwell_work *work = worker->work; work; work = work->next) {
        uint64_t ns = (rest + work->ns) / unit * unit;
        rest += work->ns - ns;
        if (ns)
            dwell_stream_write(
                &worker->stream, thread->record, DWELL_STEP_WORK,
                (dwell_step_values){dwell_stream_edge(thread->record, work->edge), ns});
    }
}

void dwell_worker_drop(struct dwell_thread *thread)
{
    struct dwell_worker *worker = thread->worker;
    for (; worker->work; worker->work = worker->work->next)
        worker->work->ns = 0;
    worker->work_count = worker->bytes_in = worker->bytes_out = 0;
    worker->written_compute_ns = worker->compute_ns;
    worker->written_communication_ns = worker->communication_ns;
    worker->stray_wait_ns = thread->record->stray_wait_ns;
}

/* Fills in the first four numbers. */
static void write_step(struct dwell_thread *thread, enum dwell_step_item item, uint64_t *numbers)
{
    struct dwell_worker *worker = thread->worker;
    uint64_t compute_ns = worker->compute_ns - worker->written_compute_ns;
    uint64_t stray_ns = thread->record->stray_wait_ns - worker->stray_wait_ns;
    numbers[0] = compute_ns > stray_ns ? compute_ns - stray_ns : 0;
    numbers[1] = worker->communication_ns - worker->written_communication_ns;
    numbers[2] = worker->bytes_in;
    numbers[3] = worker->bytes_out;
    write_work(thread);
    dwell_traffic_write_pending(thread);
    dwell_stream_write(&worker->stream, thread->record, item, numbers);
    dwell_worker_drop(thread);
}

void dwell_worker_meet(struct dwell_thread *thread, struct dwell_group group,
                       const struct dwell_edge *edge, uint64_t duration_ns)
{
    struct dwell_worker *worker = thread->worker;
    struct dwell_group *written = &worker->written_group;
    if (group.id != written->id || group.size != written->size || group.scope != written->scope)
        dwell_stream_write(&worker->stream, thread->record, DWELL_STEP_GROUP,
                           (dwell_step_values){group.id, group.size, group.scope});
    *written = group;
    if (group.scope == DWELL_SCOPE_RANKS)
        dwell_traffic_claim(worker);
    uint64_t end_ns = thread->record->stamp_ns;
    write_step(thread, dwell_is_paused() ? DWELL_STEP_PAUSED_MEETING : DWELL_STEP_MEETING,
               (dwell_step_values){0, 0, 0, 0, dwell_stream_edge(thread->record, edge),
                                   end_ns - duration_ns - worker->last_meeting_end_ns,
                                   duration_ns});
    worker->last_meeting_end_ns = end_ns;
    worker->meeting_ns += duration_ns;
}

void dwell_worker_pass_on(struct dwell_thread *thread)
{
    write_step(thread, DWELL_STEP_SERIAL, (dwell_step_values){0});
}
