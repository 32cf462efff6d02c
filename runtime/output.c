/* SPDX-License-Identifier: MIT */
#include "output.h"

#include <sys/resource.h>
#include <sys/utsname.h>

#include "clock.h"
#include "file.h"
#include "job.h"
#include "lock.h"
#include "memory.h"
#include "run.h"
#include "settings.h"
#include "system.h"
#include "text.h"

enum {
    FIRST_SEGMENT = 64 * 1024,
    LARGEST_SEGMENT = 16 * 1024 * 1024,
    FIRST_RECORDS = 4,
    LARGEST_RECORD_CHUNK = 32 * 1024,
};

struct dwell_header *dwell_header;

static struct dwell_segment *last_segment;
static uint64_t next_copy_ns;

static bool add_segment(void *bytes, size_t size, const struct dwell_segment *previous)
{
    struct dwell_segment *segment = bytes ? dwell_memory_take(sizeof *segment) : NULL;
    if (segment) {
        *segment =
            (struct dwell_segment){.bytes = bytes,
                                   .size = size,
                                   .offset = previous ? previous->offset + previous->size : 0,
                                   .taken = previous ? 0 : sizeof *dwell_header,
                                   .previous = previous};
        __atomic_store_n(&last_segment, segment, __ATOMIC_RELEASE);
    }
    return segment;
}

/* The parent of a forked child may be gone already, but its header is still mapped. */
static void list_ancestors(struct dwell_header *header, const struct dwell_header *parent)
{
    if (!parent) {
        dwell_run_list_ancestors(header->ancestors, dwell_count_of(header->ancestors));
        return;
    }
    for (size_t i = 0; i < dwell_count_of(header->ancestors); i++)
        header->ancestors[i] = i ? parent->ancestors[i - 1] : parent->pid;
}

static void describe_process(struct dwell_header *header, const struct utsname *system)
{
    header->version = DWELL_RECORDING_VERSION;
    header->used = sizeof *header;
    header->pid = (uint32_t)dwell_syscall(SYS_getpid);
    uint64_t stack_limit = dwell_system_limit(RLIMIT_STACK);
    header->stack_limit = stack_limit == UINT64_MAX ? 0 : stack_limit;
    header->flags = dwell_file_is_copied() ? DWELL_HEADER_COPIED : 0;
    header->clock_domain = dwell_job_clock_domain();
    header->timeline_cap = dwell_settings.timeline_calls;
    struct dwell_text text = dwell_text_in(header->host, sizeof header->host);
    dwell_text_add(&text, system->nodename);
    text = dwell_text_in(header->processor, sizeof header->processor);
    dwell_text_add(&text, *dwell_arch_model() ? dwell_arch_model() : system->machine);
    header->repetition = (uint32_t)dwell_settings.repetition;
    dwell_system_read_file("/proc/self/cmdline", header->command, sizeof header->command);
}

bool dwell_output_open(void)
{
    static struct utsname system;
    dwell_syscall(SYS_uname, &system);
    struct dwell_header *parent = dwell_header;
    dwell_header = dwell_file_create(system.nodename, FIRST_SEGMENT);
    if (!add_segment(dwell_header, FIRST_SEGMENT, NULL)) {
        if (parent)
            __atomic_fetch_or(&parent->losses, DWELL_LOSS_CHILD, __ATOMIC_RELAXED);
        return false;
    }
    describe_process(dwell_header, &system);
    list_ancestors(dwell_header, parent);
    return true;
}

void dwell_output_commit(void)
{
    dwell_barrier();
    for (size_t i = 0; i < sizeof dwell_header->magic; i++)
        dwell_header->magic[i] = DWELL_RECORDING_MAGIC[i];
    next_copy_ns = 0;
    dwell_output_keep_up(dwell_header->start_ns);
}

void dwell_output_flush(void)
{
    uint64_t signals = dwell_lock();
    if (!dwell_file_flush(last_segment))
        dwell_output_note_loss(DWELL_LOSS_DISK);
    dwell_unlock(signals);
}

void dwell_output_keep_up(uint64_t now_ns)
{
    enum { PERIOD_NS = 1000000000, PERIOD_PER_COPY = 20 };
    uint64_t due_ns = next_copy_ns;
    if (!dwell_file_is_copied() || now_ns < due_ns ||
        !__atomic_compare_exchange_n(&next_copy_ns, &due_ns, UINT64_MAX, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        return;
    dwell_output_flush();
    next_copy_ns =
        now_ns + PERIOD_NS + PERIOD_PER_COPY * (dwell_clock_read(CLOCK_MONOTONIC) - now_ns);
}

void dwell_output_note_loss(enum dwell_loss loss)
{
    if (~dwell_header->losses & loss)
        __atomic_fetch_or(&dwell_header->losses, loss, __ATOMIC_RELAXED);
}

void dwell_output_note(enum dwell_header_flag flag)
{
    if (~dwell_header->flags & flag)
        __atomic_fetch_or(&dwell_header->flags, flag, __ATOMIC_RELAXED);
}

static void label(struct dwell_chunk *chunk, enum dwell_chunk_kind kind,
                  struct dwell_thread_record *thread, size_t size)
{
    chunk->size = (uint32_t)size;
    chunk->address = (uintptr_t)chunk;
    chunk->thread = thread;
    dwell_barrier();
    chunk->kind = kind;
}

/* Unless another thread has done so, puts a segment after `full`. */
static bool grow(const struct dwell_segment *full, size_t needed)
{
    uint64_t signals = dwell_lock();
    bool has_grown = last_segment != full;
    if (!has_grown && !(dwell_header->losses & DWELL_LOSS_DISK)) {
        size_t size = full->size < LARGEST_SEGMENT ? 2 * full->size : LARGEST_SEGMENT;
        while (size < needed)
            size *= 2;
        if (!(has_grown = add_segment(dwell_file_extend(size), size, full)))
            dwell_output_note_loss(DWELL_LOSS_DISK);
    }
    dwell_unlock(signals);
    return has_grown;
}

/* Null if the file cannot grow. */
static struct dwell_chunk *cut(size_t size)
{
    struct dwell_segment *segment;
    do {
        segment = __atomic_load_n(&last_segment, __ATOMIC_ACQUIRE);
        size_t start = __atomic_fetch_add(&segment->taken, size, __ATOMIC_RELAXED);
        if (start + size <= segment->size) {
            DWELL_RAISE(&dwell_header->used, segment->offset + start + size);
            return (struct dwell_chunk *)(segment->bytes + start);
        }
    } while (grow(segment, size));
    return NULL;
}

void *dwell_output_chunk(enum dwell_chunk_kind kind, struct dwell_thread_record *thread,
                         size_t size)
{
    const size_t unit = sizeof(struct dwell_chunk);
    size = unit + (size + unit - 1) / unit * unit;
    struct dwell_chunk *chunk = cut(size);
    if (!chunk && !(chunk = dwell_memory_take(size)))
        return NULL;
    label(chunk, kind, thread, size);
    return chunk + 1;
}

void *dwell_output_record(struct dwell_chunk **chunk, enum dwell_chunk_kind kind,
                          struct dwell_thread_record *thread, size_t size)
{
    struct dwell_chunk *current = *chunk;
    size_t capacity = current ? current->size - sizeof *current : 0;
    if (current) {
        uint64_t offset = __atomic_fetch_add(&current->taken, size, __ATOMIC_RELAXED);
        if (offset + size <= capacity)
            return (char *)(current + 1) + offset;
    }
    if (capacity < LARGEST_RECORD_CHUNK)
        capacity = current ? 2 * capacity : FIRST_RECORDS * size;
    struct dwell_chunk *records = dwell_output_chunk(kind, thread, capacity);
    if (!records)
        return NULL;
    records[-1].taken = size;
    records[-1].next = current;
    dwell_barrier();
    *chunk = records - 1;
    return records;
}
