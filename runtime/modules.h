/* SPDX-License-Identifier: MIT
 * Records which file each address in the recording belongs to. Safe in any thread and in a signal
 * handler. */
#ifndef DWELL_MODULES_H
#define DWELL_MODULES_H

#include <stdbool.h>
#include <stddef.h>

#include "compiler.h"
#include "dwell_recording.h"

/* The addresses at which modules have been unloaded, or are being, all lie in this range. */
extern struct dwell_unloaded {
    uintptr_t start, size;
    uint64_t count;
} dwell_unloaded __attribute__((visibility("hidden")));

/* Forgets the modules of a parent's recording. */
void dwell_modules_reset(void);

/* The id of the module that has code at `address`, recorded at first sight; zero if there is
 * none. */
uint16_t dwell_modules_identify(uintptr_t address);

/* The same for code that has hooks, whose unloading has to be noticed at once. */
uint16_t dwell_modules_identify_hooked(uintptr_t address);

/* `id` must not be zero. */
const struct dwell_module *dwell_modules_get(uint16_t id);

/* False once the module is known to be unloaded, or about to be. */
bool dwell_modules_contains(uint16_t id, uintptr_t address);

/* Its .eh_frame_hdr, or null. */
const void *dwell_modules_unwind_table(uint16_t id);

/* The module at `address` is about to be unloaded, but may still run. Needs the lock. */
void dwell_modules_close(uintptr_t address);

/* What stands for the function at `address` in edges. `*is_lasting` is false if that may change
 * without further notice. */
uint64_t dwell_modules_tag(uintptr_t address, bool *is_lasting);

DWELL_INLINE bool dwell_modules_need_tag(uintptr_t address)
{
    return address - dwell_unloaded.start < dwell_unloaded.size;
}

#endif
