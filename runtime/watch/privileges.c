/* SPDX-License-Identifier: MIT
 * Wrappers of the calls after which the recording may be out of reach by its path. */
#include "file.h"
#include "lock.h"
#include "wrapper.h"

static void hold_file(void)
{
    if (dwell_process.state != DWELL_RECORDING)
        return;
    uint64_t signals = dwell_lock();
    dwell_file_hold();
    dwell_unlock(signals);
}

#define WRAP_RESTRICTION(name, _)   \
    DWELL_WRAPPER(name)             \
    {                               \
        hold_file();                \
        return DWELL_PASS_ON(name); \
    }

DWELL_WATCHED_RESTRICTIONS(WRAP_RESTRICTION)
