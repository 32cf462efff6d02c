/* SPDX-License-Identifier: MIT
 * Records which file each address in the recording belongs to. */
#ifndef DWELL_MODULES_H
#define DWELL_MODULES_H

#include <stdbool.h>

#include "dwell_recording.h"

/* Forgets the modules of a parent's recording. */
void dwell_modules_reset(void);

/* The id of the module that has code at `address`, recorded at first sight; zero if there is
 * none. Safe in any thread and in a signal handler. */
uint16_t dwell_modules_identify(uintptr_t address);

/* `id` must not be zero. */
const struct dwell_module *dwell_modules_get(uint16_t id);

bool dwell_modules_contains(uint16_t id, uintptr_t address);

#endif
