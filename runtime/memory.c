/* SPDX-License-Identifier: MIT */
#include "memory.h"

#include <sys/mman.h>

#include "system.h"

enum { ARENA_SIZE = 256 * 1024, LARGE = ARENA_SIZE / 8, ALIGNMENT = 64 };

struct arena {
    size_t taken;
    _Alignas(ALIGNMENT) char bytes[ARENA_SIZE - ALIGNMENT];
};

struct source {
    struct arena *current;
    bool is_inherited;
};

static void *map(const struct source *source, size_t size)
{
    void *memory = dwell_system_map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory && !source->is_inherited)
        dwell_syscall(SYS_madvise, memory, size, MADV_WIPEONFORK);
    return memory;
}

static void *take(struct source *source, size_t size)
{
    if (size >= LARGE)
        return map(source, size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena *arena = __atomic_load_n(&source->current, __ATOMIC_ACQUIRE);
    if (arena) {
        size_t offset = __atomic_fetch_add(&arena->taken, size, __ATOMIC_RELAXED);
        if (offset + size <= sizeof arena->bytes)
            return arena->bytes + offset;
    }
    /* Of two threads that get here at once, one wastes some address space. */
    if (!(arena = map(source, sizeof *arena)))
        return NULL;
    arena->taken = size;
    __atomic_store_n(&source->current, arena, __ATOMIC_RELEASE);
    return arena->bytes;
}

void *dwell_memory_take(size_t size)
{
    static struct source source = {.is_inherited = true};
    return take(&source, size);
}

void *dwell_memory_take_uninherited(size_t size)
{
    static struct source source;
    return take(&source, size);
}
