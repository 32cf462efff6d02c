#include "toolchain/events.h"

#include <errno.h>
#include <perfmon/pfmlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/counters.h"

/* libpfm4's header for perf has its own copy of the kernel's types, which would clash. */
#define __PERFMON_PERF_EVENT_H__
#include <perfmon/pfmlib_perf_event.h>

#define PARANOID "/proc/sys/kernel/perf_event_paranoid"
#define FP "FP_ARITH_INST_RETIRED:"
#define INTEL_UP_TO_128_BITS                                        \
    FP "SCALAR_SINGLE:SCALAR_DOUBLE+" FP "128B_PACKED_DOUBLE*2+" FP \
       "128B_PACKED_SINGLE:256B_PACKED_DOUBLE*4+"

/* The first recipe of a group whose events libpfm4 knows for this processor is taken. Memory
 * traffic is the lines that a core fetches from beyond the last cache, prefetches included. */
static const struct {
    const char *group;
    const char *sum;
} recipes[] = {
    {COUNTER_FLOPS, "RETIRED_SSE_AVX_FLOPS:ADD_SUB_FLOPS:MULT_FLOPS:DIV_FLOPS:MAC_FLOPS"},
    {COUNTER_FLOPS,
     "RETIRED_SSE_AVX_OPERATIONS:SP_ADD_SUB_FLOPS:SP_MULT_FLOPS:SP_DIV_FLOPS:"
     "SP_MULT_ADD_FLOPS:DP_ADD_SUB_FLOPS:DP_MULT_FLOPS:DP_DIV_FLOPS:DP_MULT_ADD_FLOPS"},
    {COUNTER_FLOPS,
     INTEL_UP_TO_128_BITS FP "256B_PACKED_SINGLE:512B_PACKED_DOUBLE*8+" FP "512B_PACKED_SINGLE*16"},
    {COUNTER_FLOPS, INTEL_UP_TO_128_BITS FP "256B_PACKED_SINGLE*8"},
    {COUNTER_FLOPS, FP "SCALAR+" FP "128B_PACKED_DOUBLE*2+" FP "4_FLOPS*4+" FP "8_FLOPS*8+" FP
                       "512B_PACKED_SINGLE*16"},
    {COUNTER_BYTES, "ANY_DATA_CACHE_FILLS_FROM_SYSTEM:DRAM_IO_NEAR:DRAM_IO_FAR*64+"
                    "L2_PREFETCH_MISS_L3:L2_STREAM:L2_NEXT_LINE:L2_UP_DOWN:L2_BURST:L2_STRIDE*64"},
    {COUNTER_BYTES, "ANY_DATA_CACHE_FILLS_FROM_SYSTEM:MEM_IO_LCL:MEM_IO_RMT*64+"
                    "L2_PREFETCH_MISS_L3:L2_HW_PREFETCHER*64"},
    {COUNTER_BYTES, "DATA_CACHE_REFILLS_FROM_SYSTEM:LS_MABRESP_LCL_DRAM:LS_MABRESP_RMT_DRAM*64+"
                    "HARDWARE_PREFETCH_DATA_CACHE_FILLS:LS_MABRESP_LCL_DRAM:LS_MABRESP_RMT_DRAM*64+"
                    "L2_PREFETCH_MISS_L3:ANY*64"},
    {COUNTER_BYTES, "LONGEST_LAT_CACHE:MISS*64"},
};

/* Zen 5 is newer than libpfm4 4.13, and has Zen 4's codes for these. */
static const char *zen_5_recipe(const char *group)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) ||
        !strstr(text, "AuthenticAMD\ncpu family\t: 26\n"))
        return NULL;
    return strcmp(group, COUNTER_FLOPS) == 0 ? "r0f03" : "r4844*64+r1f72*64";
}

/* The kernel stops an event, counting and all, that takes too many samples. */
static uint64_t period_for(const struct perf_event_attr *attributes)
{
    enum { CLOCK_NS = 500000, RARE = 100003, USUAL = 2000003, UNKNOWN_RATE = 20000003 };
    uint64_t config = attributes->config;
    switch (attributes->type) {
    case PERF_TYPE_SOFTWARE:
        return config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK ? CLOCK_NS
                                                                                       : 1;
    case PERF_TYPE_HARDWARE:
        return config == PERF_COUNT_HW_CACHE_MISSES || config == PERF_COUNT_HW_BRANCH_MISSES
                   ? RARE
                   : USUAL;
    case PERF_TYPE_HW_CACHE:
        return config >> 16 == PERF_COUNT_HW_CACHE_RESULT_MISS ? RARE : USUAL;
    default:
        return UNKNOWN_RATE;
    }
}

/* A software event is the kernel's own work, so it counts there too unless the user says not. */
static bool encode(const char *name, struct dwell_perf_event *event, GError **error)
{
    struct perf_event_attr attributes = {0};
    pfm_perf_encode_arg_t argument = {.attr = &attributes, .size = sizeof argument};
    int status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &argument);
    if (status != PFM_SUCCESS)
        return fail(error,
                    "'%s' is no counter of this machine (%s); name one that 'perf list' calls a "
                    "hardware, cache or software event, a raw code such as r01c2, flops or memory",
                    name, pfm_strerror(status));
    if (attributes.type == PERF_TYPE_SOFTWARE && !strchr(name, ':'))
        attributes.exclude_kernel = 0;
    event->type = attributes.type;
    event->config = attributes.config;
    event->config1 = attributes.config1;
    event->flags = (attributes.exclude_user ? DWELL_PERF_NO_USER : 0) |
                   (attributes.exclude_kernel ? DWELL_PERF_NO_KERNEL : 0);
    event->period = period_for(&attributes);
    return true;
}

static bool add_term(GArray *events, const char *counter, const char *term, GError **error)
{
    g_auto(GStrv) factors = g_strsplit(term, "*", 2);
    struct dwell_perf_event event = {0};
    guint64 weight = 1;
    if (*factors && factors[1] &&
        !g_ascii_string_to_unsigned(g_strstrip(factors[1]), 10, 1, G_MAXUINT32, &weight, NULL))
        return fail(error, "the weight in '%s' is no whole number above zero", term);
    event.weight = weight;
    g_strlcpy(event.counter, counter, sizeof event.counter);
    if (!encode(*factors ? g_strstrip(*factors) : "", &event, error))
        return false;
    g_array_append_val(events, event);
    return true;
}

/* Adds all of its terms, or none. */
static bool add_sum(GArray *events, const char *counter, const char *sum, GError **error)
{
    g_auto(GStrv) terms = g_strsplit(*sum ? sum : "+", "+", -1);
    guint before = events->len;
    for (char **term = terms; *term; term++) {
        if (!add_term(events, counter, *term, error)) {
            g_array_set_size(events, before);
            return false;
        }
    }
    return true;
}

static bool add_group(GArray *events, const char *group, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        if (strcmp(recipes[i].group, group) == 0 && add_sum(events, group, recipes[i].sum, NULL))
            return true;
    const char *raw = zen_5_recipe(group);
    return raw ? add_sum(events, group, raw, error)
               : fail(error,
                      "dwell knows no events for %s on this processor; declare the work with "
                      "dwell_region_work, or name the events, as in '%s=r01c7+r04c7*2'",
                      group, group);
}

/* libpfm4's modifiers have an equals sign too, after a colon. */
static bool add_item(GArray *events, GHashTable *names, const char *item, GError **error)
{
    size_t length = strcspn(item, ":=");
    bool is_named = item[length] == '=';
    bool has_mode = g_regex_match_simple(":[uk]$", item, G_REGEX_RAW, 0) && !item[length + 2];
    g_autofree char *spelling = g_strndup(item, is_named || has_mode ? length : strlen(item));
    char *name = counters_column(spelling);
    if (!g_hash_table_add(names, name))
        return fail(error, "%s is named twice; call one otherwise, as in 'other=%s'", name, item);
    if (!counters_is_column(name))
        return fail(error,
                    "'%s' cannot be the name of a counter; a ratio such as ipc comes by itself "
                    "with its two counters",
                    spelling);
    if (!is_named && !has_mode &&
        (strcmp(name, COUNTER_FLOPS) == 0 || strcmp(name, COUNTER_BYTES) == 0))
        return add_group(events, name, error);
    return add_sum(events, name, is_named ? item + length + 1 : item, error);
}

static bool add_items(GArray *events, const char *list, GError **error)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item) && !add_item(events, names, *item, error))
            return false;
    if (!events->len)
        return fail(error, "--counters needs a list, such as cycles,instructions,page-faults");
    return (g_hash_table_size(names) <= MOST_COUNTERS && events->len <= DWELL_MOST_PERF_EVENTS) ||
           fail(error,
                "a run has at most %d counters, of %d events in all; count the others in another "
                "run",
                MOST_COUNTERS, DWELL_MOST_PERF_EVENTS);
}

GArray *events_resolve(const char *list, GError **error)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct dwell_perf_event));
    pfm_initialize();
    bool is_resolved = add_items(events, list, error);
    pfm_terminate();
    return is_resolved ? g_steal_pointer(&events) : NULL;
}

/* Returns an errno. */
static int try_event(const struct dwell_perf_event *event)
{
    struct perf_event_attr attributes = {0};
    dwell_perf_describe(event, &attributes);
    long file = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return file < 0 ? errno : close((int)file);
}

/* Without the kernel's part, it would count nothing. */
static bool needs_kernel(const struct dwell_perf_event *event)
{
    return (event->flags & DWELL_PERF_NO_USER) ||
           (event->type == PERF_TYPE_SOFTWARE && (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                  event->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
                                                  event->config == PERF_COUNT_SW_CGROUP_SWITCHES));
}

static bool explain(const struct dwell_perf_event *event, int failure, GError **error)
{
    const char *name = event->counter;
    if (failure != EACCES && failure != EPERM && failure != ENOSYS)
        return fail(
            error,
            "cannot count %s: the kernel has no such event (%s). Most virtual machines have no "
            "hardware counters; use a real machine, or software events such as page-faults",
            name, g_strerror(failure));
    g_autofree char *text = NULL;
    int needed = event->flags & DWELL_PERF_NO_KERNEL ? 2 : 1;
    if (failure == EACCES && g_file_get_contents(PARANOID, &text, NULL, NULL) &&
        g_ascii_strtoll(text, NULL, 10) > needed)
        return fail(
            error,
            "cannot count %s: kernel.perf_event_paranoid is %s, which forbids that to users; "
            "have root run 'sysctl kernel.perf_event_paranoid=%d'",
            name, g_strstrip(text), needed);
    return fail(
        error,
        "cannot count %s: perf_event_open is denied here (%s); in a container, allow it, as "
        "with 'docker run --cap-add PERFMON'",
        name, g_strerror(failure));
}

bool events_probe(GArray *events, GError **error)
{
    for (guint i = 0; i < events->len; i++) {
        struct dwell_perf_event *event = &g_array_index(events, struct dwell_perf_event, i);
        if (needs_kernel(event) && (event->flags & DWELL_PERF_NO_KERNEL))
            return fail(error, "%s happen only in the kernel, so leave out the :u", event->counter);
        int failure = try_event(event);
        if (failure == EACCES && event->type == PERF_TYPE_SOFTWARE && !needs_kernel(event)) {
            event->flags |= DWELL_PERF_NO_KERNEL;
            failure = try_event(event);
        }
        if (failure)
            return explain(event, failure, error);
    }
    return true;
}

char *events_encode(const GArray *events)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < events->len; i++) {
        const struct dwell_perf_event *event = &g_array_index(events, struct dwell_perf_event, i);
        const uint64_t *numbers[] = DWELL_PERF_NUMBERS(event);
        for (size_t j = 0; j < G_N_ELEMENTS(numbers); j++)
            g_string_append_printf(text, "%" G_GINT64_MODIFIER "x:", *numbers[j]);
        g_string_append_printf(text, "%s%s", event->counter, i + 1 < events->len ? "," : "");
    }
    return g_string_free(text, FALSE);
}
