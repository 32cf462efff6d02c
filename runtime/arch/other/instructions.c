/* SPDX-License-Identifier: MIT
 * No instruction is decoded, so samples in stubs and at the sites of hooks count as the caller's.
 */
#include "arch.h"

uintptr_t dwell_arch_follow_stub(uintptr_t code)
{
    return code;
}

uintptr_t dwell_arch_call_target(uintptr_t return_address)
{
    (void)return_address;
    return 0;
}
