/* SPDX-License-Identifier: MIT
 * The places in which the dynamic linker gives a module the addresses of other modules' symbols. */
#ifndef DWELL_LINKAGE_H
#define DWELL_LINKAGE_H

#include "image.h"

struct dwell_import {
    const struct dwell_image *image;
    const char *name;
    size_t symbol;
    uintptr_t *place;
};

/* Visits the places in the offset table and in data. `image` must be one that is linked. */
void dwell_linkage_visit(const struct dwell_image *image,
                         void (*visit)(const struct dwell_import *import, void *data), void *data);

/* The version that it asks for; null if none. */
const char *dwell_linkage_version(const struct dwell_import *import);

/* Also where the place has been made read-only. */
bool dwell_linkage_store(uintptr_t *place, uintptr_t address);

#endif
