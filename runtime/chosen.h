/* SPDX-License-Identifier: MIT
 * Which functions the patterns of DWELL_TRACE name, by the symbol tables of the modules' files. */
#ifndef DWELL_CHOSEN_H
#define DWELL_CHOSEN_H

#include <stdbool.h>
#include <stdint.h>

void dwell_chosen_reset(void);

/* Reads a module's symbols the first time. Safe in any thread and in a signal handler. */
bool dwell_chosen_contains(uint16_t module, uintptr_t address);

#endif
