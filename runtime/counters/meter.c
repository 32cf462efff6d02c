/* SPDX-License-Identifier: MIT */
#include "counters/meter.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "counters/page.h"
#include "settings.h"
#include "system.h"

/* An event that samples itself every time may do so thousands of times in one tick. */
enum { EVERY_EVENT_RING = 65536, HIGH_DESCRIPTOR = 4096 };

/* The records that report throttling are twice as long. */
struct sample {
    struct perf_event_header header;
    uint64_t address;
};

static long open_event(const struct dwell_perf_event *event, uint64_t period)
{
    /* The lock is held. */
    static struct perf_event_attr attributes;
    dwell_perf_describe(event, &attributes);
    attributes.sample_period = period;
    attributes.sample_type = period ? PERF_SAMPLE_IP : 0;
    return dwell_syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* The program's descriptors keep the numbers that they would have, and half of all. */
static long move_up(long file)
{
    uint64_t half = dwell_system_limit(RLIMIT_NOFILE) / 2;
    long high = dwell_syscall(SYS_WIDE_FCNTL, file, F_DUPFD_CLOEXEC,
                              half < HIGH_DESCRIPTOR ? half : HIGH_DESCRIPTOR);
    dwell_system_close(file);
    return high;
}

/* In a ring that cannot be written to, the kernel overwrites the oldest samples. */
static bool map(struct dwell_meter *meter, size_t ring_size)
{
    long page = dwell_system_map_to_read(dwell_settings.page_size + ring_size, meter->file);
    if (dwell_system_failed(page))
        return false;
    meter->page = (const volatile struct perf_event_mmap_page *)page;
    meter->ring_size = ring_size;
    return true;
}

/* Some processors cannot sample, and locked memory has a limit. */
bool dwell_meter_open(struct dwell_meter *meter, const struct dwell_perf_event *event)
{
    long file = open_event(event, event->period);
    bool is_sampled = file >= 0 && event->period;
    if (file < 0)
        file = open_event(event, 0);
    if (file < 0 || (meter->file = move_up(file)) < 0)
        return false;
    dwell_syscall(SYS_ioctl, meter->file, PERF_EVENT_IOC_ID, &meter->id);
    size_t page_size = dwell_settings.page_size;
    bool is_large = is_sampled && event->period == 1 && page_size < EVERY_EVENT_RING;
    if (!(is_large && map(meter, EVERY_EVENT_RING)) && !(is_sampled && map(meter, page_size)))
        map(meter, 0);
    meter->event = event;
    return true;
}

/* The program may have closed it, and opened a file under its number. */
static bool has_descriptor(const struct dwell_meter *meter)
{
    uint64_t id = 0;
    return dwell_syscall(SYS_ioctl, meter->file, PERF_EVENT_IOC_ID, &id) == 0 && id == meter->id;
}

void dwell_meter_close(struct dwell_meter *meter, bool is_inherited)
{
    if (!meter->event)
        return;
    meter->event = NULL;
    if (has_descriptor(meter))
        dwell_system_close(meter->file);
    if (meter->page && !is_inherited)
        dwell_syscall(SYS_munmap, meter->page, dwell_settings.page_size + meter->ring_size);
}

#ifdef DWELL_ARCH_READ_PMC
DWELL_INLINE uint64_t read_pmc(uint32_t index)
{
    return DWELL_ARCH_READ_PMC(index);
}

DWELL_INLINE bool read_directly(const struct dwell_meter *meter, struct dwell_reading *reading)
{
    return meter->page && meter->event->type != PERF_TYPE_SOFTWARE &&
           dwell_page_read(meter->page, read_pmc, dwell_arch_counter, reading);
}
#else
#define read_directly(meter, reading) false
#endif

/* The child of a vfork reads other counters. */
static uint64_t step(uint64_t *last, uint64_t now)
{
    uint64_t before = *last;
    *last = now;
    return now > before ? now - before : 0;
}

DWELL_HOOK_CODE bool dwell_meter_read(struct dwell_meter *meter, struct dwell_advance *advance)
{
    uint64_t head = meter->ring_size ? meter->page->data_head : 0;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    uint64_t taken = step(&meter->head, head) / sizeof(struct sample);
    struct dwell_reading now = meter->last;
    if (meter->ring_size && meter->event->period == 1)
        now.count += taken;
    else if (!read_directly(meter, &now) &&
             !(has_descriptor(meter) &&
               dwell_syscall(SYS_read, meter->file, &now, sizeof now) == sizeof now))
        return false;
    advance->reading.count = step(&meter->last.count, now.count);
    advance->reading.enabled_ns = step(&meter->last.enabled_ns, now.enabled_ns);
    advance->reading.running_ns = step(&meter->last.running_ns, now.running_ns);

    /* Some room is left for the samples that come while these are read. */
    uint64_t room = meter->ring_size / sizeof(struct sample) / 8 * 7;
    uint64_t thinning = taken > room ? (taken + room - 1) / room : 1;
    advance->samples = taken / thinning;
    advance->weight = meter->event->period * thinning;
    advance->first_sample = head / sizeof(struct sample) - advance->samples;
    return true;
}

DWELL_HOOK_CODE uintptr_t dwell_meter_address(const struct dwell_meter *meter, uint64_t sample)
{
    const volatile char *ring = (const volatile char *)meter->page + dwell_settings.page_size;
    const volatile struct sample *record =
        (const volatile struct sample *)(ring + (sample * sizeof *record & (meter->ring_size - 1)));
    bool is_in_program =
        record->header.type == PERF_RECORD_SAMPLE && record->header.size == sizeof *record &&
        (record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
    return is_in_program ? (uintptr_t)record->address : 0;
}
