/* SPDX-License-Identifier: MIT */
#include "arch.h"
#include "system.h"

bool dwell_arch_counter_is_steady(void)
{
    return DWELL_ARCH_CLOCK != DWELL_CLOCK_MONOTONIC; // NOLINT(misc-redundant-expression)
}

/* Only Arm's cores have this file. */
const char *dwell_arch_model(void)
{
    static const char prefix[] = "Arm, MIDR ";
    static char model[48] = "Arm, MIDR ";
    size_t length =
        dwell_system_read_file("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1",
                               model + sizeof prefix - 1, sizeof model - sizeof prefix);
    return length ? model : "";
}

void dwell_arch_prepare_early_hooks(void)
{
}

void dwell_arch_call_preserving(void (*work)(void))
{
    work();
}
