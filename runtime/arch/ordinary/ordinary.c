/* SPDX-License-Identifier: MIT */
#include "arch.h"

bool dwell_arch_counter_is_steady(void)
{
    return DWELL_ARCH_CLOCK != DWELL_CLOCK_MONOTONIC; // NOLINT(misc-redundant-expression)
}

void dwell_arch_prepare_early_hooks(void)
{
}

void dwell_arch_call_preserving(void (*work)(void))
{
    work();
}
