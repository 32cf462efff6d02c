/* SPDX-License-Identifier: MIT */
#include "output.h"

#include <sys/utsname.h>

#include "file.h"
#include "lock.h"
#include "memory.h"
#include "run.h"
#include "settings.h"
#include "system.h"
#include "text.h"

enum {
    FIRST_SEGMENT = 64 * 1024,
    LARGEST_SEGMENT = 16 * 1024 * 1024,
    FIRST_RECORDS = 8,
    LARGEST_RECORD_CHUNK = 32 * 1024,
};

struct dwell_header *dwell_header;

/* The part of the file that was mapped last. */
static struct {
    char *next;
    size_t left;
    size_t size;
} segment;

static void describe_process(struct dwell_header *header, const char *host)
{
    header->version = DWELL_RECORDING_VERSION;
    header->used = sizeof *header;
    header->pid = (uint32_t)dwell_syscall(SYS_getpid);
    dwell_run_list_ancestors(header->ancestors, dwell_count_of(header->ancestors));
    header->timeline_cap = dwell_settings.timeline_calls;
    struct dwell_text text = dwell_text_in(header->host, sizeof header->host);
    dwell_text_add(&text, host);
    dwell_system_read_file("/proc/self/cmdline", header->command, sizeof header->command);
}

bool dwell_output_open(void)
{
    static struct utsname system;
    dwell_syscall(SYS_uname, &system);
    if (!(dwell_header = dwell_file_create(system.nodename, FIRST_SEGMENT)))
        return false;
    describe_process(dwell_header, system.nodename);
    segment.next = (char *)(dwell_header + 1);
    segment.left = FIRST_SEGMENT - sizeof *dwell_header;
    segment.size = FIRST_SEGMENT;
    return true;
}

void dwell_output_commit(void)
{
    dwell_barrier();
    for (size_t i = 0; i < sizeof dwell_header->magic; i++)
        dwell_header->magic[i] = DWELL_RECORDING_MAGIC[i];
}

void dwell_output_note_loss(enum dwell_loss loss)
{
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

static struct dwell_chunk *cut(enum dwell_chunk_kind kind, struct dwell_thread_record *thread,
                               size_t size)
{
    struct dwell_chunk *chunk = (struct dwell_chunk *)segment.next;
    label(chunk, kind, thread, size);
    segment.next += size;
    segment.left -= size;
    __atomic_store_n(&dwell_header->used, dwell_header->used + size, __ATOMIC_RELEASE);
    return chunk;
}

static bool make_room(size_t needed)
{
    if (needed <= segment.left)
        return true;
    if (dwell_header->losses & DWELL_LOSS_DISK)
        return false;
    size_t size = segment.size < LARGEST_SEGMENT ? 2 * segment.size : LARGEST_SEGMENT;
    while (size < needed)
        size *= 2;
    char *mapping = dwell_file_extend(size);
    if (!mapping) {
        dwell_output_note_loss(DWELL_LOSS_DISK);
        return false;
    }
    if (segment.left)
        cut(DWELL_CHUNK_PADDING, NULL, segment.left);
    segment.next = mapping;
    segment.left = segment.size = size;
    return true;
}

void *dwell_output_chunk(enum dwell_chunk_kind kind, struct dwell_thread_record *thread,
                         size_t size)
{
    const size_t unit = sizeof(struct dwell_chunk);
    size = unit + (size + unit - 1) / unit * unit;
    uint64_t signals = dwell_lock();
    struct dwell_chunk *chunk = NULL;
    if (make_room(size))
        chunk = cut(kind, thread, size);
    else if ((chunk = dwell_memory_take(size)))
        label(chunk, kind, thread, size);
    dwell_unlock(signals);
    return chunk ? chunk + 1 : NULL;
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
    dwell_barrier();
    *chunk = records - 1;
    return records;
}
