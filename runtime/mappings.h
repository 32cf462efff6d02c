/* SPDX-License-Identifier: MIT
 * The process's address space, as /proc/self/maps shows it. Asking the dynamic linker instead
 * would take its lock, which a hook or a signal handler must not do. */
#ifndef DWELL_MAPPINGS_H
#define DWELL_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

struct dwell_mapping {
    uintptr_t start;
    uintptr_t end;
    uint64_t offset;
    uint64_t inode;
    bool readable;
    bool executable;
    const char *path; /* empty for anonymous memory */
};

/* Visits the mappings in address order until `visit` returns false. Needs the lock. */
void dwell_mappings_scan(bool (*visit)(const struct dwell_mapping *mapping, void *data),
                         void *data);

#endif
