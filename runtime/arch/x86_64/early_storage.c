/* SPDX-License-Identifier: MIT
 *
 * Expanded hooks read the thread's state unchecked. While ifunc resolvers run, it is still zeroed
 * in a dynamic program, and a static one has no thread pointer at all. libc sets up both later,
 * over what is done here. */
#include <asm/prctl.h>
#include <sys/mman.h>

#include "system.h"
#include "thread.h"

/* Compilers take the thread pointer for a constant within a function. */
// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): only GCC builds the runtime
__attribute__((noipa)) static struct dwell_self *find_state(void)
{
    return &dwell_self;
}

/* The first word that it points to is itself. */
static void set_thread_pointer(uintptr_t *pointer)
{
    *pointer = (uintptr_t)pointer;
    dwell_syscall(SYS_arch_prctl, ARCH_SET_FS, pointer);
}

static bool provide_storage(void)
{
    static uintptr_t trial;
    uintptr_t pointer = 0;
    if (dwell_syscall(SYS_arch_prctl, ARCH_GET_FS, &pointer) < 0 || pointer)
        return pointer;
    set_thread_pointer(&trial);
    size_t distance = (uintptr_t)&trial - (uintptr_t)find_state();
    char *storage =
        dwell_system_map(distance + DWELL_SMALLEST_PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (storage)
        set_thread_pointer((uintptr_t *)(storage + distance));
    return storage;
}

void dwell_arch_prepare_early_hooks(void)
{
    /* The runtime's initialised pointers may not be relocated yet. */
    static struct dwell_frame no_frames[2];
    if (no_frames->slots || !provide_storage())
        return;
    no_frames->slots = dwell_no_slots;
    struct dwell_self *state = find_state();
    if (state->top)
        return;
    state->top = no_frames;
    state->tick_word = &state->tick;
}

/* The program may bring its own memcpy or malloc, which libc calls while it sets up. A resolver of
 * the runtime's own runs before that. */
static void do_nothing(void)
{
}

__attribute__((used)) static void (*resolve(void))(void)
{
    dwell_arch_prepare_early_hooks();
    return do_nothing;
}

__attribute__((ifunc("resolve"))) static void resolved(void);
__attribute__((used)) static void (*const needs_resolver)(void) = resolved;
