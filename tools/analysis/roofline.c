#include "analysis/roofline.h"

#include <math.h>

#include "base/groups.h"

/* Measurements of one loop differ by less than this, and a cache from the next level by more. */
#define TOLERANCE 1.25

enum { MOST_MEASUREMENTS = 6 };

struct rates roofline_rates(const struct region *region)
{
    double ns = (double)region->elapsed_ns;
    return (struct rates){region->flops >= 0 && ns > 0 ? region->flops / ns : UNKNOWN,
                          region->bytes >= 0 && ns > 0 ? region->bytes / ns : UNKNOWN,
                          region->flops >= 0 && region->bytes >= 1 ? region->flops / region->bytes
                                                                   : UNKNOWN};
}

static int longest_first(gconstpointer a, gconstpointer b, gpointer profile)
{
    int64_t first = profile_region(profile, *(const int *)a)->total_ns,
            second = profile_region(profile, *(const int *)b)->total_ns;
    return (first < second) - (first > second);
}

GArray *roofline_rank(const Profile *profile, const bool *chosen, const bool *threads, guint top)
{
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < profile_count(profile, regions); i++)
        if (profile_region(profile, i)->thread == NONE &&
            chosen[profile_region(profile, i)->function])
            g_array_append_val(sums, i);
    g_array_sort_with_data(sums, longest_first, (gpointer)profile);
    g_autoptr(Groups) by_function = groups_new(profile->regions, offsetof(struct region, function),
                                               profile_count(profile, functions));
    g_autofree bool *is_done = g_new0(bool, profile->functions->len + 1);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < sums->len && (!top || i < top); i++) {
        int function = profile_region(profile, g_array_index(sums, int, i))->function;
        int size = groups_size(by_function, function);
        g_array_append_val(rows, g_array_index(sums, int, i));
        for (int j = 0; threads && size > 2 && !is_done[function] && j < size; j++) {
            int row = groups_row(by_function, function, j),
                thread = profile_region(profile, row)->thread;
            if (thread != NONE && threads[thread])
                g_array_append_val(rows, row);
        }
        is_done[function] = true;
    }
    return rows;
}

static int count_hosts(const Profile *profile)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < profile_count(profile, processes); i++)
        g_hash_table_add(hosts, (gpointer)profile_process(profile, i)->host);
    return MAX((int)g_hash_table_size(hosts), 1);
}

static void multiply(struct ceilings *ceilings, int hosts)
{
    ceilings->threads *= hosts;
    for (int i = 0; i < PRECISIONS; i++)
        ceilings->gflops[i] *= hosts;
    for (int i = 0; i < ceilings->levels; i++)
        ceilings->gigabytes_per_s[i] *= hosts;
}

/* `asked` has the workers that each was measured for. Past a few, the nearest is good enough. */
static int find_ceilings(const GArray *asked, int workers)
{
    int nearest = NONE;
    for (int i = 0; i < (int)asked->len; i++)
        if (nearest == NONE || abs(g_array_index(asked, int, i) - workers) <
                                   abs(g_array_index(asked, int, nearest) - workers))
            nearest = i;
    return asked->len == MOST_MEASUREMENTS ||
                   (asked->len && g_array_index(asked, int, nearest) == workers)
               ? nearest
               : NONE;
}

static void place(struct placing *placing, const struct ceilings *ceilings)
{
    struct rates rates = placing->rates;
    placing->level = ceilings->levels - 1;
    while (placing->level &&
           rates.gigabytes_per_s > TOLERANCE * ceilings->gigabytes_per_s[placing->level])
        placing->level--;
    if (rates.gflops > TOLERANCE * ceilings->gflops[PRECISION_DOUBLE])
        placing->precision = PRECISION_SINGLE;
    double bandwidth = ceilings->gigabytes_per_s[placing->level],
           peak = ceilings->gflops[placing->precision];
    placing->is_memory_bound = rates.intensity >= 0 && rates.intensity * bandwidth < peak;
    placing->roof_gflops = placing->is_memory_bound ? rates.intensity * bandwidth : peak;
    placing->percent =
        100 * (placing->is_memory_bound ? rates.gigabytes_per_s / bandwidth : rates.gflops / peak);
}

Roofline *roofline_new(const Profile *profile, const GArray *rows, roofline_measurer *measure,
                       GError **error)
{
    g_autoptr(Roofline) roofline = g_new(Roofline, 1);
    roofline->ceilings = g_array_new(FALSE, FALSE, sizeof(struct ceilings));
    roofline->placings = g_array_new(FALSE, FALSE, sizeof(struct placing));
    g_autoptr(GArray) asked = g_array_new(FALSE, FALSE, sizeof(int));
    int all_hosts = count_hosts(profile);
    for (guint i = 0; i < rows->len; i++) {
        const struct region *region = profile_region(profile, g_array_index(rows, int, i));
        struct placing placing = {.region = g_array_index(rows, int, i),
                                  .rates = roofline_rates(region)};
        if (region->thread != NONE || placing.rates.intensity < 0 || !region->elapsed_ns)
            continue;
        int workers = (int)CLAMP(region->workers, 1, PROFILE_MOST_RANKS),
            hosts = MIN(all_hosts, workers);
        if ((placing.ceilings = find_ceilings(asked, workers)) == NONE) {
            struct ceilings ceilings;
            if (!measure((workers + hosts - 1) / hosts, &ceilings, error))
                return NULL;
            multiply(&ceilings, hosts);
            g_array_append_val(asked, workers);
            placing.ceilings = (int)g_array_append_val(roofline->ceilings, ceilings)->len - 1;
        }
        place(&placing, &g_array_index(roofline->ceilings, struct ceilings, placing.ceilings));
        g_array_append_val(roofline->placings, placing);
    }
    return g_steal_pointer(&roofline);
}

void roofline_free(Roofline *roofline)
{
    g_array_unref(roofline->ceilings);
    g_array_unref(roofline->placings);
    g_free(roofline);
}

const char *roofline_bound_name(const struct placing *placing)
{
    return placing->is_memory_bound ? "memory" : "compute";
}

const char *roofline_level_name(const struct ceilings *ceilings, int level)
{
    static const char *const caches[MOST_MEMORY_LEVELS] = {"L1", "L2", "L3", "L4"};
    return level + 1 == ceilings->levels ? "memory" : caches[level];
}
