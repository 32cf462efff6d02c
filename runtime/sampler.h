/* SPDX-License-Identifier: MIT
 * Interrupts each thread at the kernel's ticks, while it is on the CPU, and takes a sample. */
#ifndef DWELL_SAMPLER_H
#define DWELL_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

struct dwell_thread;

struct dwell_sampler {
    int timer;
    bool running;
    void *signal_stack; /* null if the program has its own */
    uint64_t cpu_ns;    /* the CPU clock at the last sample */
    uint64_t held_stamp_ns;
    unsigned held_samples; /* in a row that found the ledger open at that stamp */
};

/* Once in each process. These two need the lock. */
void dwell_sampler_install(void);
void dwell_sampler_start(struct dwell_thread *thread);

void dwell_sampler_stop(struct dwell_thread *thread);

/* Takes the signal back from glibc, which installs its handler at the first pthread_cancel. */
void dwell_sampler_reclaim(void);

/* Does that if samples have stopped coming. */
void dwell_sampler_watch(struct dwell_thread *thread);

#endif
