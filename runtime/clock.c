/* SPDX-License-Identifier: MIT */
#include "clock.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>

#include "mappings.h"
#include "system.h"
#include "text.h"

enum {
    NS_PER_SECOND = 1000000000,
    SHORTEST_CALIBRATION_NS = 100000,
    LONGEST_CALIBRATION_NS = 2000000,
    FEWEST_STEPS = 2000,
    SPAN_NS = 6000000,
    USUAL_TICK_NS = 4000000,
};

typedef int clock_function(clockid_t id, struct dwell_timespec *time);

uint64_t dwell_clock_scale, dwell_clock_span;
unsigned dwell_clock_tick_shift;

static clock_function *vdso_clock;
static struct dwell_clock calibration_start;

/* libc's clock_gettime would do, but programs and test tools replace it. */
static clock_function *find_vdso_clock(const char *image)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)image;
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(image + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM)
            continue;
        const char *names = image + sections[table->sh_link].sh_offset;
        const ElfW(Sym) *symbols = (const ElfW(Sym) *)(image + table->sh_offset);
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (dwell_text_equal(names + symbols[i].st_name, "__vdso_clock_gettime") ||
                dwell_text_equal(names + symbols[i].st_name, "__kernel_clock_gettime"))
                return (clock_function *)((uintptr_t)image + symbols[i].st_value -
                                          (table->sh_addr - table->sh_offset));
    }
    return NULL;
}

uint64_t dwell_clock_read(clockid_t id)
{
    struct dwell_timespec time = {0};
    if (vdso_clock)
        vdso_clock(id, &time);
    else
        dwell_syscall(SYS_clock_gettime, id, &time);
    return (uint64_t)time.seconds * NS_PER_SECOND + time.ns;
}

/* In this order, an interruption between the two readings makes the clock run ahead, and the
 * long interval that results has it set again. */
void dwell_clock_set(struct dwell_clock *clock)
{
    clock->counter = dwell_arch_counter();
    clock->ns = dwell_clock_read(CLOCK_MONOTONIC);
}

/* The closest of a few pairs of readings. */
static struct dwell_clock read_precisely(void)
{
    struct dwell_clock best = {0};
    uint64_t best_width = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        struct dwell_clock clock;
        dwell_clock_set(&clock);
        uint64_t width = dwell_arch_counter() - clock.counter;
        if (width < best_width) {
            best = clock;
            best_width = width;
        }
    }
    return best;
}

void dwell_clock_begin_calibration(void)
{
    const char *vdso = (const char *)getauxval(AT_SYSINFO_EHDR);
    /* Under the first ABI of 64-bit PowerPC, a function's address is not that of its code. */
#if defined _CALL_ELF && _CALL_ELF == 1
    vdso = NULL;
#endif
    if (vdso)
        vdso_clock = find_vdso_clock(vdso);
    calibration_start = read_precisely();
}

/* Returns the scale from `*clock` on, or zero, and moves that to the end of the measurement. */
static uint64_t measure_scale(struct dwell_clock *clock, uint64_t shortest_ns)
{
    struct dwell_clock start = *clock;
    uint64_t steps, ns;
    /* A clock that fails reads as zero. */
    do {
        *clock = read_precisely();
        steps = clock->counter - start.counter;
        ns = clock->ns - start.ns;
    } while (clock->ns && ns < shortest_ns * (steps && steps < FEWEST_STEPS * shortest_ns /
                                                                   SHORTEST_CALIBRATION_NS
                                                  ? LONGEST_CALIBRATION_NS / SHORTEST_CALIBRATION_NS
                                                  : 1));
    return (int64_t)steps > 0 && ns < UINT32_MAX ? (ns << 32) / steps : 0;
}

/* The thread may move to a processor whose counter disagrees, so a brief measurement has to bear
 * out the first. */
static uint64_t find_scale(struct dwell_clock *clock)
{
    enum { ATTEMPTS = 4, BRIEF_NS = 10000 };
    for (int i = 0; i < ATTEMPTS; i++) {
        uint64_t scale = measure_scale(clock, SHORTEST_CALIBRATION_NS),
                 check = measure_scale(clock, BRIEF_NS);
        if (scale && check > scale - scale / 4 && check < scale + scale / 4)
            return scale;
    }
    return 0;
}

void dwell_clock_end_calibration(struct dwell_header *header)
{
    struct dwell_clock end = calibration_start;
    uint64_t scale = find_scale(&end);
    bool usable = scale && dwell_arch_counter_is_steady();
    dwell_clock_scale = usable ? scale : 0;
    dwell_clock_span = dwell_clock_scale ? ((uint64_t)SPAN_NS << 32) / dwell_clock_scale : 0;
    for (dwell_clock_tick_shift = 0; dwell_clock_span >> dwell_clock_tick_shift > 8;)
        dwell_clock_tick_shift++;

    struct dwell_timespec tick = {0};
    dwell_syscall(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
    header->tick_ns = tick.ns ? (uint32_t)tick.ns : USUAL_TICK_NS;
    header->clock = usable ? DWELL_ARCH_CLOCK : DWELL_CLOCK_MONOTONIC;
    header->counter_hz =
        dwell_clock_scale ? ((uint64_t)NS_PER_SECOND << 32) / dwell_clock_scale : NS_PER_SECOND;
    header->start_ns = end.ns;
    header->start_unix_ns = dwell_clock_read(CLOCK_REALTIME);
}

/* The nanoseconds of the coarse clock, which is what changes at a tick. Their place in the
 * kernel's data is not ABI, so they are known by their value. A time namespace moves them to a
 * later page, and usually shifts the clock by whole seconds only. */
static const volatile uint64_t *search_page(const volatile uint64_t *page)
{
    enum { ATTEMPTS = 3, LEAST_DISTINCTIVE = 1000 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        clockid_t id = attempt == 1 ? CLOCK_REALTIME_COARSE : CLOCK_MONOTONIC_COARSE;
        uint64_t value = dwell_clock_read(id) % NS_PER_SECOND;
        for (size_t i = 0; value >= LEAST_DISTINCTIVE && i < DWELL_SMALLEST_PAGE / sizeof *page;
             i++)
            if (page[i] == value)
                return &page[i];
    }
    return NULL;
}

static bool search_mapping(const struct dwell_mapping *mapping, void *data)
{
    const volatile uint64_t **word = data;
    if (!dwell_text_equal(mapping->path, "[vvar]"))
        return true;
    for (uintptr_t page = mapping->start; page < mapping->end && !*word;
         page += DWELL_SMALLEST_PAGE)
        if (dwell_system_is_readable(page))
            *word = search_page((const volatile uint64_t *)page);
    return false;
}

const volatile uint64_t *dwell_clock_find_tick_word(void)
{
    const volatile uint64_t *word = NULL;
    /* Where there is no vDSO, the kernel's data is not the program's to read. */
    if (vdso_clock)
        dwell_mappings_scan(search_mapping, (void *)&word);
    return word;
}
