/* Plays the kernel and the processor for the runtime's reading of a perf event's page, as
 * perf_event_open(2) describes them. Prints each reading. */
#include <stdio.h>

#include "counters/page.h"

static struct perf_event_mmap_page page;
static uint64_t registers[4];
static int interruptions;

/* An interruption moves the event to another register, and what it had counted to the offset. */
static uint64_t read_pmc(uint32_t index)
{
    if (interruptions && interruptions--) {
        page.lock += 2;
        page.offset += (int64_t)registers[index];
        page.index = 1;
        registers[0] = 7;
        return 999999;
    }
    return registers[index];
}

static uint64_t read_cycles(void)
{
    return ((uint64_t)1 << 50) + 3000;
}

static void show(const char *name)
{
    struct dwell_reading reading;
    if (dwell_page_read(&page, read_pmc, read_cycles, &reading))
        printf("%s %llu %llu %llu\n", name, (unsigned long long)reading.count,
               (unsigned long long)reading.enabled_ns, (unsigned long long)reading.running_ns);
    else
        printf("%s by-kernel\n", name);
}

int main(void)
{
    page = (struct perf_event_mmap_page){
        .index = 3, .offset = 1000, .pmc_width = 48, .time_enabled = 50, .time_running = 50};
    registers[2] = 234;
    show("forbidden");
    page.cap_user_rdpmc = 1;
    show("plain");
    registers[2] = ((uint64_t)1 << 48) - 100;
    show("negative");
    registers[2] = 500;
    interruptions = 1;
    show("interrupted");
    page.time_running = 20;
    show("shared-without-clock");
    /* Half a nanosecond for each cycle, in a product that does not fit in 64 bits. */
    page.cap_user_time = 1;
    page.time_shift = 31;
    page.time_mult = 1U << 30;
    page.time_offset = -((uint64_t)1 << 49);
    show("shared");
    page.index = 0;
    show("waiting");
    return 0;
}
