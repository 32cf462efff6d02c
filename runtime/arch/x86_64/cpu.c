/* SPDX-License-Identifier: MIT
 * Questions about the processor. */
#include <cpuid.h>

#include "arch.h"

void dwell_x86_call_saving(void (*work)(void), bool has_xsave);

bool dwell_arch_counter_is_steady(void)
{
    enum { POWER_MANAGEMENT_LEAF = (int)0x80000007, INVARIANT_TSC = 1 << 8 };
    unsigned a, b, c, d;
    return __get_cpuid((unsigned)POWER_MANAGEMENT_LEAF, &a, &b, &c, &d) && (d & INVARIANT_TSC);
}

const char *dwell_arch_model(void)
{
    const unsigned first_leaf = 0x80000002;
    static unsigned words[4][4];
    for (unsigned i = 0; i < 3 && !words[i][0]; i++)
        __cpuid(first_leaf + i, words[i][0], words[i][1], words[i][2], words[i][3]);
    return (const char *)words;
}

void dwell_arch_call_preserving(void (*work)(void))
{
    /* A hypervisor traps cpuid, which makes it too slow to repeat for every thread. */
    static unsigned features;
    if (!features) {
        unsigned a, b, c, d;
        __cpuid(1, a, b, c, d);
        features = c;
    }
    dwell_x86_call_saving(work, features & bit_OSXSAVE);
}
