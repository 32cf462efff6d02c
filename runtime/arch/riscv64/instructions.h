/* SPDX-License-Identifier: MIT
 * Decoding of the prologue that comes before a hook. */
#ifndef DWELL_INSTRUCTIONS_H
#define DWELL_INSTRUCTIONS_H

#include "arch.h"

/* Offsets are from the base: the stack pointer as it was when the registers were saved. */
struct dwell_riscv_prologue {
    intptr_t return_offset;
    intptr_t s0_value; /* negative unless s0 points into the frame */
    intptr_t sp_value;
    intptr_t t0_value;
    bool sp_is_known; /* otherwise it may be lower than `sp_value` */
};

/* False if the function saves its return address in some other way. */
bool dwell_riscv_read_prologue(uintptr_t site, struct dwell_riscv_prologue *prologue);

#endif
