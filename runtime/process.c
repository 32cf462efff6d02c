/* SPDX-License-Identifier: MIT */
#include "process.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "calibrate.h"
#include "chosen.h"
#include "counters/counters.h"
#include "early.h"
#include "fork.h"
#include "modules.h"
#include "output.h"
#include "settings.h"
#include "system.h"
#include "tree.h"

struct dwell_process dwell_process;
uint32_t dwell_process_generation;

void dwell_process_start(void)
{
    /* A forked child finds these known. */
    static const volatile uint64_t *tick_word;
    static struct dwell_hook_costs costs;

    if (dwell_process.state != DWELL_NOT_STARTED)
        return;
    bool is_first = dwell_process_generation++ == 0;
    dwell_settings_load();
    dwell_clock_begin_calibration();
    dwell_fibers_reset();
    dwell_modules_reset();
    dwell_tree_reset();
    dwell_slots_reset();
    dwell_timeline_reset();
    dwell_chosen_reset();
    if (!dwell_output_open()) {
        dwell_process.state = DWELL_FAILED;
        return;
    }
    if (is_first) {
        dwell_syscall(SYS_madvise, &dwell_process, sizeof dwell_process, MADV_WIPEONFORK);
        tick_word = dwell_clock_find_tick_word();
        dwell_thread_watch_ends();
    }
    dwell_output_note((*dwell_settings.trace ? DWELL_HEADER_TRACED : 0) |
                      (dwell_is_paused() ? DWELL_HEADER_PAUSED | DWELL_HEADER_IN_PAUSE : 0));
    dwell_counters_reset();
    dwell_sampler_install();
    dwell_clock_end_calibration(dwell_header);
    dwell_process.state = DWELL_RECORDING;
    dwell_process.tick_word = tick_word;
    if (is_first)
        costs = dwell_calibrate();
    dwell_header->costs = costs;
    dwell_output_commit();
}

/* The child of a vfork shares this memory, but is another process. */
static bool is_own_recording(void)
{
    return dwell_process.state == DWELL_RECORDING &&
           (uint32_t)dwell_syscall(SYS_getpid) == dwell_header->pid;
}

/* Recording itself starts at the first hook, so a program without hooks leaves nothing behind. */
__attribute__((constructor(101))) static void on_load(void)
{
    dwell_settings_load();
    dwell_fork_watch();
    dwell_early_end();
}

static void note_exit(int code, void *unused)
{
    (void)unused;
    if (!is_own_recording())
        return;
    dwell_header->exit_code = (uint32_t)(code & 0xff) + 1;
    dwell_output_flush();
}

/* Nothing is lost without this but the time since the last sample. Later hooks work as before. */
static void note_end(void)
{
    if (!is_own_recording())
        return;
    struct dwell_thread *thread = dwell_thread_existing();
    if (thread)
        dwell_thread_finish(thread);
    dwell_header->exit_ns = dwell_clock_read(CLOCK_MONOTONIC);
}

/* A handler that is registered now runs after the destructors of all modules. */
__attribute__((destructor(101))) static void on_unload(void)
{
    note_end();
    on_exit(note_exit, NULL);
}

void dwell_process_exit_at_once(int code)
{
    note_end();
    note_exit(code, NULL);
}
