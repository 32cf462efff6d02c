/* SPDX-License-Identifier: MIT
 * What the environment asks for. */
#ifndef DWELL_SETTINGS_H
#define DWELL_SETTINGS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "dwell_recording.h"
#include "job.h"

struct dwell_settings {
    char folder[PATH_MAX]; /* absolute; empty if that does not fit */
    char run[NAME_MAX];    /* empty unless a launcher has named the run */
    struct dwell_job job;
    uint64_t repetition;
    uint64_t max_contexts;
    uint64_t timeline_calls;
    char trace[PATH_MAX]; /* empty, "1", or patterns */
    struct dwell_perf_event events[DWELL_MOST_PERF_EVENTS];
    size_t event_count;
    bool privileged; /* set-user-ID or the like: the environment was ignored */
    size_t page_size;
    uintptr_t program_headers;
};

extern struct dwell_settings dwell_settings;

/* Reads the environment and the working directory, the first time only. Calls libc. */
void dwell_settings_load(void);

/* The value that follows `assignment`, such as "NAME=", in the environment; or else empty. */
const char *dwell_settings_find(const char *assignment);

/* Only the last three members, which are known before the environment is. */
void dwell_settings_load_machine(void);

#endif
