/* SPDX-License-Identifier: MIT */
#include "ledger.h"

#include <sys/resource.h>

#include "counters/counters.h"
#include "output.h"
#include "parallel/worker.h"
#include "samples.h"
#include "stack.h"
#include "system.h"
#include "thread.h"

enum {
    /* What counts as a long interval shrinks to fit the waits that a thread makes, and grows back
     * while it makes none. */
    SHORTEST_LONG_NS = 2000,
    FIRST_LONG_NS = 40000,
    LONGEST_LONG_NS = 320000,
    GROWTH_PERIOD_NS = 100000000,
    /* The two clocks are not read at one instant, and NTP steers only one of them. */
    SKEW_NS = 2000,
    DRIFT_DIVISOR = 1000,
    LONGEST_CHECK_NS = 3000,
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* The time since the last charge, without pauses. */
struct reading {
    uint64_t interval_ns;
    uint64_t wait_ns; /* since the last check, so it may be the longer */
};

/* Also moves the stamp to the present. */
static struct reading read_clocks(struct dwell_ledger *ledger, struct dwell_thread_record *record)
{
    uint64_t wall_before = ledger->clock.ns, cpu_before = ledger->cpu_ns,
             paused_before = ledger->paused_ns;
    /* The child of a vfork reads a clock of its own, which starts at zero. */
    ledger->cpu_ns += excess(dwell_clock_read(CLOCK_THREAD_CPUTIME_ID), cpu_before);
    dwell_clock_set(&ledger->clock);
    uint64_t elapsed = excess(ledger->clock.ns, wall_before);
    uint64_t wait = excess(elapsed, excess(ledger->cpu_ns, cpu_before));
    if (wait <= SKEW_NS + least(elapsed, DWELL_CHECK_PERIOD_NS) / DRIFT_DIVISOR)
        wait = 0;
    ledger->pause_turn = dwell_pause_state.turn;
    ledger->paused_ns = dwell_pause_total_ns(ledger->clock.ns);
    uint64_t paused = excess(ledger->paused_ns, paused_before);
    struct reading reading = {excess(excess(ledger->clock.ns, record->stamp_ns), paused),
                              excess(wait, paused)};
    record->stamp_ns = ledger->clock.ns;
    return reading;
}

void dwell_ledger_init(struct dwell_thread *thread)
{
    struct dwell_ledger *ledger = &thread->ledger;
    if (!dwell_self.is_newborn)
        ledger->cpu_ns = dwell_clock_read(CLOCK_THREAD_CPUTIME_ID);
    dwell_clock_set(&ledger->clock);
    ledger->pause_turn = dwell_pause_state.turn;
    ledger->paused_ns = dwell_pause_total_ns(ledger->clock.ns);
    ledger->long_interval_ns = FIRST_LONG_NS;
    thread->record->start_ns = thread->record->stamp_ns = ledger->adjusted_ns = ledger->clock.ns;
}

static void adapt_to_wait(struct dwell_ledger *ledger, uint64_t wait_ns)
{
    uint64_t half_a_wait = SHORTEST_LONG_NS + wait_ns / 2;
    if (half_a_wait < 2 * ledger->long_interval_ns) {
        ledger->long_interval_ns = least(ledger->long_interval_ns, half_a_wait);
        ledger->adjusted_ns = ledger->clock.ns;
    }
}

/* A thread that has not given up the CPU by itself was waiting for one. */
static enum dwell_wait_kind classify_wait(struct dwell_thread *thread, uint64_t wait_ns)
{
    struct dwell_ledger *ledger = &thread->ledger;
    struct rusage usage;
    usage.ru_nvcsw = usage.ru_majflt = 0;
    dwell_syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
    uint64_t switches = excess((uint64_t)usage.ru_nvcsw, ledger->switches);
    uint64_t faults = excess((uint64_t)usage.ru_majflt, ledger->major_faults);
    ledger->switches += switches;
    ledger->major_faults += faults;
    if (!switches)
        return DWELL_WAIT_CPU;
    if (thread->record->awaited)
        return thread->record->awaited;
    adapt_to_wait(ledger, wait_ns / switches);
    return faults >= switches ? DWELL_WAIT_IO : DWELL_WAIT_OTHER;
}

static void relax(struct dwell_ledger *ledger)
{
    if (ledger->clock.ns - ledger->adjusted_ns < GROWTH_PERIOD_NS)
        return;
    ledger->long_interval_ns = least(2 * ledger->long_interval_ns, LONGEST_LONG_NS);
    ledger->adjusted_ns = ledger->clock.ns;
}

static enum dwell_wait_kind charge_wait(struct dwell_thread *thread, struct dwell_frame *frame,
                                        uintptr_t address, struct reading reading)
{
    struct dwell_thread_record *record = thread->record;
    enum dwell_wait_kind kind = classify_wait(thread, reading.wait_ns);
    record->stray_wait_ns += excess(reading.wait_ns, reading.interval_ns);
    struct dwell_edge *base = dwell_samples_add_wait(thread, frame, address, kind, reading.wait_ns);
    dwell_timeline_add(thread,
                       (struct dwell_event){.edge = base,
                                            .start_ns = record->stamp_ns -
                                                        least(reading.wait_ns, reading.interval_ns),
                                            .end_ns = record->stamp_ns,
                                            .wait_kind = (uint16_t)kind});
    return kind;
}

uint64_t dwell_ledger_check(struct dwell_thread *thread, struct dwell_frame *frame,
                            uintptr_t address)
{
    struct dwell_ledger *ledger = &thread->ledger;
    struct dwell_thread_record *record = thread->record;
    bool was_in_overhead = ledger->in_overhead;
    ledger->in_overhead = true;
    uint64_t begin = dwell_clock_now(&ledger->clock);
    struct reading reading = read_clocks(ledger, record);
    uint64_t cost =
        least(least(excess(record->stamp_ns, begin), LONGEST_CHECK_NS), reading.interval_ns);
    reading.interval_ns -= cost;
    record->overhead_ns += cost;
    record->owner->pool_ns += excess(reading.interval_ns, reading.wait_ns);
    if (thread->worker)
        dwell_worker_charge(thread, excess(reading.interval_ns, reading.wait_ns));
    if (thread->counters)
        dwell_counters_charge(thread);
    relax(ledger);
    dwell_output_keep_up(record->stamp_ns);
    enum dwell_wait_kind kind =
        reading.wait_ns ? charge_wait(thread, frame, address, reading) : DWELL_WAIT_NONE;
    if (reading.interval_ns && (kind || address)) {
        dwell_lingering_observe(thread, frame, address, reading.interval_ns,
                                least(reading.wait_ns, reading.interval_ns));
        /* Should this have been interrupted, the next check finds out. */
        uint64_t more =
            least(excess(dwell_clock_now(&ledger->clock), record->stamp_ns), LONGEST_CHECK_NS);
        record->stamp_ns += more;
        record->overhead_ns += more;
    }
    ledger->in_overhead = was_in_overhead;
    return kind && kind != DWELL_WAIT_CPU && !record->awaited ? reading.wait_ns : 0;
}

void dwell_ledger_end_overhead(struct dwell_thread *thread)
{
    struct dwell_ledger *ledger = &thread->ledger;
    struct dwell_thread_record *record = thread->record;
    if (!dwell_ledger_charge_unchecked(ledger, record, &record->overhead_ns, LONGEST_LONG_NS)) {
        struct reading reading = read_clocks(ledger, record);
        record->overhead_ns += excess(reading.interval_ns, reading.wait_ns);
        /* The program would have lost its processor about here anyway. */
        if (reading.wait_ns)
            charge_wait(thread, dwell_frame_at(dwell_self.top), 0, reading);
    }
    ledger->in_overhead = false;
}
