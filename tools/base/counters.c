#include "base/counters.h"

#include <glib.h>
#include <string.h>

#define COLUMN_LETTERS G_CSET_a_2_z G_CSET_DIGITS "_"

const struct ratio counters_ratios[] = {
    {"ipc", "instructions", "cpu_cycles", 1},
    {"cache_miss_rate", "cache_misses", "cache_references", 1},
    {"cache_mpki", "cache_misses", "instructions", 1000},
    {"branch_miss_rate", "branch_misses", "branches", 1},
    {"branch_mpki", "branch_misses", "instructions", 1000},
    {"l1_miss_rate", "l1_dcache_load_misses", "l1_dcache_loads", 1},
    {"llc_miss_rate", "llc_load_misses", "llc_loads", 1},
    {"dtlb_miss_rate", "dtlb_load_misses", "dtlb_loads", 1},
    {"intensity", COUNTER_FLOPS, COUNTER_BYTES, 1},
    {0},
};

char *counters_column(const char *spelling)
{
    static const char *const synonyms[][2] = {
        {"cycles", "cpu_cycles"},
        {"faults", "page_faults"},
        {"cs", "context_switches"},
        {"migrations", "cpu_migrations"},
        {"branch_instructions", "branches"},
        {"memory", COUNTER_BYTES},
    };
    g_autofree char *name = g_strcanon(g_ascii_strdown(spelling, -1), COLUMN_LETTERS, '_');
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (strcmp(name, synonyms[i][0]) == 0)
            return g_strdup(synonyms[i][1]);
    return g_strndup(name, LONGEST_COUNTER);
}

/* Whether the views have another column of that name. */
static bool is_taken(const char *name)
{
    for (const struct ratio *ratio = counters_ratios; ratio->name; ratio++)
        if (strcmp(name, ratio->name) == 0)
            return true;
    return g_strv_contains((const char *[]){"ns", "cycles", "wait_ns", "error_ns", NULL}, name);
}

bool counters_is_column(const char *name)
{
    size_t length = strspn(name, COLUMN_LETTERS);
    return length && length <= LONGEST_COUNTER && !name[length] && !is_taken(name);
}
