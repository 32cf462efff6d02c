/* SPDX-License-Identifier: MIT */
#include "parallel/traffic.h"

#include "output.h"
#include "parallel/worker.h"

/* Any thread may move an MPI rank's bytes. BSPlib's calls are opaque, and its ranks may be threads.
 */
static uint64_t process_bytes_in, process_bytes_out;

static uint32_t count_others(struct dwell_peers peers, uint32_t own)
{
    uint32_t distance = own - peers.first;
    bool has_own = peers.count == 1 || !peers.stride
                       ? !distance
                       : own >= peers.first && distance % peers.stride == 0 &&
                             distance / peers.stride < peers.count;
    return peers.count ? peers.count - has_own : 0;
}

static struct dwell_traffic *record_for(struct dwell_thread *thread, struct dwell_edge *edge,
                                        enum dwell_way way, struct dwell_peers peers)
{
    uint64_t key = dwell_table_mix((uintptr_t)edge + way + 1) + peers.first;
    key = dwell_table_mix(dwell_table_mix(key) + ((uint64_t)peers.stride << 32 | peers.count));
    struct dwell_traffic *traffic =
        (struct dwell_traffic *)dwell_table_first(&thread->samples, key);
    if (traffic)
        return traffic;
    traffic = dwell_output_record(&thread->worker->traffic_chunk, DWELL_CHUNK_TRAFFIC,
                                  thread->record, sizeof *traffic);
    if (traffic) {
        traffic->peers = peers;
        traffic->way = way;
        dwell_barrier();
        traffic->edge = edge;
        traffic->entry.key = key;
        dwell_table_insert(&thread->samples, &traffic->entry);
    }
    return traffic;
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_exchange_move(struct dwell_exchange *call,
                                                      enum dwell_way way, struct dwell_peers peers,
                                                      uint64_t bytes)
{
    struct dwell_thread *thread = call->thread;
    struct dwell_worker *worker = thread->worker;
    uint64_t all = bytes * count_others(peers, thread->record->rank);
    if (!all || dwell_is_paused())
        return;
    bool is_out = way == DWELL_WAY_SENT || way == DWELL_WAY_PUT;
    if (call->flags & DWELL_EXCHANGE_OPAQUE)
        *(is_out ? &worker->bytes_out : &worker->bytes_in) += all;
    else
        __atomic_fetch_add(is_out ? &process_bytes_out : &process_bytes_in, all, __ATOMIC_RELAXED);
    bool is_sum = way == DWELL_WAY_RECEIVED;
    struct dwell_traffic *traffic =
        record_for(thread, call->edge, way, is_sum ? (struct dwell_peers){.count = 1} : peers);
    if (!traffic)
        return;
    traffic->bytes += is_sum ? all : bytes;
    if (way < DWELL_WAY_PUT)
        return;
    if (!traffic->pending) {
        traffic->next_pending = worker->pending;
        worker->pending = traffic;
    }
    traffic->pending += bytes;
}

void dwell_traffic_write_pending(struct dwell_thread *thread)
{
    struct dwell_worker *worker = thread->worker;
    for (struct dwell_traffic *traffic; (traffic = worker->pending);) {
        dwell_step_values numbers = {traffic->peers.first};
        numbers[traffic->way == DWELL_WAY_PUT ? 1 : 2] = traffic->pending;
        dwell_stream_write(&worker->stream, thread->record, DWELL_STEP_REMOTE, numbers);
        traffic->pending = 0;
        worker->pending = traffic->next_pending;
    }
}

void dwell_traffic_claim(struct dwell_worker *worker)
{
    worker->bytes_in += __atomic_exchange_n(&process_bytes_in, 0, __ATOMIC_RELAXED);
    worker->bytes_out += __atomic_exchange_n(&process_bytes_out, 0, __ATOMIC_RELAXED);
}
