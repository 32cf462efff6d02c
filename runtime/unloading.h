/* SPDX-License-Identifier: MIT
 *
 * Learns that a library is about to be unloaded, whoever calls dlclose: the last thing that its own
 * start-up code does is to call __cxa_finalize, and that call is made to come here. */
#ifndef DWELL_UNLOADING_H
#define DWELL_UNLOADING_H

#include "image.h"

/* Returns a word of the library that will differ when it is loaded again; null if it cannot be
 * watched, or not yet. Needs the lock. */
const uint32_t *dwell_unloading_watch(const struct dwell_image *image);

#endif
