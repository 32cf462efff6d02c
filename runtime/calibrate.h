/* SPDX-License-Identifier: MIT */
#ifndef DWELL_CALIBRATE_H
#define DWELL_CALIBRATE_H

#include "dwell_recording.h"

/* Times the real hooks on a tree of their own, for runs too short for samples to show their cost.
 * Needs the lock, and leaves the calling thread unattached. */
struct dwell_hook_costs dwell_calibrate(void);

#endif
