/* SPDX-License-Identifier: MIT */
#include "ledger.h"

#include <sys/resource.h>

#include "samples.h"
#include "system.h"
#include "thread.h"

enum {
    CHECK_PERIOD_NS = 5000000,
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

/* Returns the time off the CPU since the last check. */
static uint64_t read_clocks(struct dwell_ledger *ledger)
{
    uint64_t wall_before = ledger->clock.ns, cpu_before = ledger->cpu_ns;
    ledger->cpu_ns = dwell_clock_read(CLOCK_THREAD_CPUTIME_ID);
    dwell_clock_set(&ledger->clock);
    uint64_t elapsed = excess(ledger->clock.ns, wall_before);
    uint64_t wait = excess(elapsed, excess(ledger->cpu_ns, cpu_before));
    return wait > SKEW_NS + least(elapsed, CHECK_PERIOD_NS) / DRIFT_DIVISOR ? wait : 0;
}

void dwell_ledger_init(struct dwell_thread *thread)
{
    struct dwell_ledger *ledger = &thread->ledger;
    read_clocks(ledger);
    ledger->long_interval_ns = FIRST_LONG_NS;
    thread->record->start_ns = thread->record->stamp_ns = ledger->adjusted_ns = ledger->clock.ns;
}

/* Returns whether the thread has given up the CPU by itself since its last wait. */
static bool adapt_to_wait(struct dwell_ledger *ledger, uint64_t wait)
{
    struct rusage usage;
    usage.ru_nvcsw = 0;
    dwell_syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
    uint64_t switches = excess((uint64_t)usage.ru_nvcsw, ledger->switches);
    ledger->switches += switches;
    if (!switches)
        return false;
    uint64_t half_a_wait = SHORTEST_LONG_NS + wait / switches / 2;
    if (half_a_wait < 2 * ledger->long_interval_ns) {
        ledger->long_interval_ns = least(ledger->long_interval_ns, half_a_wait);
        ledger->adjusted_ns = ledger->clock.ns;
    }
    return true;
}

static void relax(struct dwell_ledger *ledger)
{
    if (ledger->clock.ns - ledger->adjusted_ns < GROWTH_PERIOD_NS)
        return;
    ledger->long_interval_ns = least(2 * ledger->long_interval_ns, LONGEST_LONG_NS);
    ledger->adjusted_ns = ledger->clock.ns;
}

uint64_t dwell_ledger_check(struct dwell_thread *thread, struct dwell_frame *frame,
                            uintptr_t address)
{
    struct dwell_ledger *ledger = &thread->ledger;
    struct dwell_thread_record *record = thread->record;
    bool was_paused = ledger->paused;
    ledger->paused = true;
    uint64_t begin = dwell_clock_now(&ledger->clock);
    uint64_t wait = read_clocks(ledger);
    uint64_t interval = excess(ledger->clock.ns, record->stamp_ns);
    uint64_t cost = least(least(excess(ledger->clock.ns, begin), LONGEST_CHECK_NS), interval);
    interval -= cost;
    record->stamp_ns = ledger->clock.ns;
    record->overhead_ns += cost;
    record->owner->pool_ns += excess(interval, wait);
    record->stray_wait_ns += excess(wait, interval);
    relax(ledger);
    bool chose_to_wait = false;
    if (wait) {
        dwell_samples_add_wait(thread, frame, address, wait);
        chose_to_wait = adapt_to_wait(ledger, wait);
        /* Should this have been interrupted, the next check finds out. */
        uint64_t more =
            least(excess(dwell_clock_now(&ledger->clock), record->stamp_ns), LONGEST_CHECK_NS);
        record->stamp_ns += more;
        record->overhead_ns += more;
    }
    ledger->paused = was_paused;
    return chose_to_wait ? wait : 0;
}

/* Moves the stamp to the present and adds the interval to `account`, unless a check is due. */
DWELL_INLINE bool charge_unchecked(struct dwell_thread *thread, uint64_t *account)
{
    const struct dwell_ledger *ledger = &thread->ledger;
    uint64_t now = dwell_clock_now(&ledger->clock);
    uint64_t interval = excess(now, thread->record->stamp_ns);
    if (interval >= ledger->long_interval_ns || now - ledger->clock.ns >= CHECK_PERIOD_NS)
        return false;
    thread->record->stamp_ns += interval;
    *account += interval;
    return true;
}

uint64_t dwell_ledger_charge(struct dwell_thread *thread, struct dwell_frame *frame)
{
    if (dwell_likely(charge_unchecked(thread, &thread->record->owner->pool_ns)))
        return 0;
    dwell_sampler_watch(thread);
    return dwell_ledger_check(thread, frame, 0);
}

void dwell_ledger_resume(struct dwell_thread *thread)
{
    struct dwell_ledger *ledger = &thread->ledger;
    struct dwell_thread_record *record = thread->record;
    if (!charge_unchecked(thread, &record->overhead_ns)) {
        uint64_t wait = read_clocks(ledger);
        uint64_t interval = excess(ledger->clock.ns, record->stamp_ns);
        record->stamp_ns = ledger->clock.ns;
        record->overhead_ns += excess(interval, wait);
        record->stray_wait_ns += excess(wait, interval);
    }
    ledger->paused = false;
}
