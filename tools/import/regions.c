#include "import/regions.h"

#include <math.h>

#include "base/groups.h"
#include "base/heap.h"
#include "base/text.h"
#include "base/units.h"

/* What is known of one of the profile's rows besides. */
struct extra {
    int64_t first_ns, last_ns; /* from the start of its thread */
    int64_t stray_ends, crossed_ends, unended;
    int crossed; /* an entry of the catalog */
};

/* A stretch of time, of which a thread spent some part in a region. */
struct stay {
    int row;
    int64_t start_ns, end_ns;
    double part;
};

struct regions {
    Profile *profile;
    Catalog *catalog;
    GArray *extras;
    GHashTable *rows; /* (function, thread) -> row */
};

Regions *regions_new(Profile *profile, Catalog *catalog)
{
    Regions *regions = g_new(Regions, 1);
    *regions = (Regions){profile, catalog, g_array_new(FALSE, FALSE, sizeof(struct extra)),
                         pair_map_new()};
    return regions;
}

void regions_free(Regions *regions)
{
    g_array_unref(regions->extras);
    g_hash_table_unref(regions->rows);
    g_free(regions);
}

void regions_name(Catalog *catalog, const Recording *recording)
{
    for (guint i = 0; i < recording->threads->len; i++) {
        const GPtrArray *records =
            g_array_index(recording->threads, struct recorded_thread, i).regions;
        for (guint j = 0; j < records->len; j++)
            catalog_name_region(catalog, records->pdata[j]);
    }
}

static double declared(Profile *profile, const struct dwell_region_record *record, double work)
{
    if (!(record->flags & DWELL_REGION_HAS_WORK))
        return UNKNOWN;
    if (work >= 0 && work <= STORE_LARGEST_REAL)
        return work;
    profile_remark(
        profile,
        "The work declared for region '%s' is negative, infinite or no number, and is left out.",
        record->name);
    return UNKNOWN;
}

void regions_add_thread(Regions *regions, const struct recorded_thread *thread,
                        const struct thread_setting *setting, const Counts *counts, uint64_t end_ns)
{
    Profile *profile = regions->profile;
    int index = profile_count(profile, threads) - 1;
    int64_t start_ns = profile_thread(profile, index)->start_ns;
    for (guint i = 0; i < thread->regions->len; i++) {
        const struct dwell_region_record *record = thread->regions->pdata[i];
        int64_t last_ns = thread_run_ns(setting, record->last_ns);
        int64_t open_ns = record->depth ? MAX(thread_run_ns(setting, end_ns) - last_ns, 0) : 0;
        struct region row = {.function = catalog_publish(
                                 regions->catalog, catalog_region(regions->catalog, record->id)),
                             .thread = index,
                             .calls = (int64_t)record->calls,
                             .total_ns = (int64_t)record->total_ns + open_ns,
                             .elapsed_ns = (int64_t)record->total_ns + open_ns,
                             .workers = 1,
                             .flops = declared(profile, record, record->flops),
                             .bytes = declared(profile, record, record->bytes)};
        counts_add_region(counts, record->id, row.counts);
        /* A forked child need not end what its parent began, nor a running program anything yet. */
        bool owes_ends = !(record->flags & DWELL_REGION_INHERITED) &&
                         (setting->header->exit_ns || (thread->record->flags & DWELL_THREAD_ENDED));
        struct extra extra = {.first_ns = thread_run_ns(setting, record->first_ns) - start_ns,
                              .last_ns = last_ns + open_ns - start_ns,
                              .stray_ends = (int64_t)record->stray_ends,
                              .crossed_ends = (int64_t)record->crossed_ends,
                              .unended = owes_ends ? record->depth : 0,
                              .crossed = record->crossed_ends
                                             ? catalog_region(regions->catalog, record->crossed_id)
                                             : NONE};
        pair_map_set(regions->rows, row.function, index, profile_add_region(profile, row));
        g_array_append_val(regions->extras, extra);
    }
}

/* The timeline's events of regions, without those that lie in another of the same row. */
static GArray *list_events(const Regions *regions)
{
    const Profile *profile = regions->profile;
    GArray *stays = g_array_new(FALSE, FALSE, sizeof(struct stay));
    g_autofree int64_t *ends = g_new0(int64_t, regions->extras->len);
    for (int i = 0; i < profile_count(profile, events); i++) {
        const struct event *event = profile_event(profile, i);
        const struct context *context = profile_context(profile, event->context);
        int row = !event->wait_kind && (context->flags & CONTEXT_REGION)
                      ? pair_map_get(regions->rows, context->function, context->thread)
                      : NONE;
        if (row == NONE || event->end_ns <= ends[row])
            continue;
        g_array_append_vals(
            stays, &(struct stay){row, MAX(event->start_ns, ends[row]), event->end_ns, 1}, 1);
        ends[row] = event->end_ns;
    }
    return stays;
}

/* The row's events, if they account for its time. Otherwise that is spread evenly from its first
 * begin to its last end. */
static void add_stays(const Regions *regions, GArray *stays, int index, const GArray *events,
                      const Groups *by_row)
{
    const struct region *row = profile_region(regions->profile, index);
    guint before = stays->len;
    double covered_ns = 0;
    for (int i = 0; i < groups_size(by_row, index); i++) {
        struct stay stay = g_array_index(events, struct stay, groups_row(by_row, index, i));
        covered_ns += (double)(stay.end_ns - stay.start_ns);
        g_array_append_val(stays, stay);
    }
    if (fabs(covered_ns - (double)row->total_ns) <= 0.01 * (double)row->total_ns)
        return;
    const struct extra *extra = &g_array_index(regions->extras, struct extra, index);
    int64_t start_ns = profile_thread(regions->profile, row->thread)->start_ns + extra->first_ns;
    int64_t span_ns = MAX(MAX(extra->last_ns - extra->first_ns, row->total_ns), 1);
    g_array_append_vals(g_array_set_size(stays, before),
                        &(struct stay){index, start_ns, start_ns + span_ns,
                                       (double)row->total_ns / (double)span_ns},
                        1);
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    int64_t first = ((const struct stay *)a)->start_ns, second = ((const struct stay *)b)->start_ns;
    return (first > second) - (first < second);
}

static struct heap_item least_of(const GArray *heap)
{
    return g_array_index(heap, struct heap_item, 0);
}

/* At each instant, the stay with the largest part counts. */
static double measure_elapsed(const GArray *stays)
{
    const struct stay *all = (const struct stay *)stays->data;
    g_autoptr(GArray) densest = heap_new();
    double elapsed_ns = 0;
    int64_t now_ns = INT64_MIN;
    for (guint next = 0; next < stays->len || densest->len;) {
        int64_t start_ns = next < stays->len ? all[next].start_ns : INT64_MAX;
        const struct stay *stay = densest->len ? &all[least_of(densest).value] : NULL;
        if (next < stays->len && (!stay || start_ns <= now_ns)) {
            now_ns = MAX(now_ns, start_ns);
            heap_push(densest, (struct heap_item){.key = llround(-1e15 * all[next].part),
                                                  .value = (int)next});
            next++;
        } else if (!stay || stay->end_ns <= now_ns) {
            heap_pop(densest);
        } else {
            elapsed_ns += stay->part * (double)(MIN(stay->end_ns, start_ns) - now_ns);
            now_ns = MIN(stay->end_ns, start_ns);
        }
    }
    return elapsed_ns;
}

static int64_t count_most_at_once(const GArray *stays)
{
    g_autoptr(GArray) ends = heap_new();
    guint most = 1;
    for (guint i = 0; i < stays->len; i++) {
        const struct stay *stay = &g_array_index(stays, struct stay, i);
        while (ends->len && least_of(ends).key <= stay->start_ns)
            heap_pop(ends);
        heap_push(ends, (struct heap_item){.key = stay->end_ns});
        most = MAX(most, ends->len);
    }
    return most;
}

static void add_work(double *sum, double more)
{
    if (more >= 0)
        *sum = fmax(*sum, 0) + more;
}

/* Work that any thread has declared speaks for the whole region. */
static void count_work(const Profile *profile, struct region *row,
                       const struct region *declared_sum)
{
    int flops = profile_find_counter(profile, COUNTER_FLOPS),
        bytes = profile_find_counter(profile, COUNTER_BYTES);
    if (flops != NONE && declared_sum->flops <= 0)
        row->flops = (double)row->counts[flops];
    if (bytes != NONE && declared_sum->bytes <= 0)
        row->bytes = (double)row->counts[bytes];
}

static void remark_on(const Regions *regions, const char *name, struct extra sum)
{
    Profile *profile = regions->profile;
    if (sum.stray_ends)
        profile_remark(profile,
                       "Region '%s' was ended %s time%s when its thread did not have it open.",
                       name, units_count(sum.stray_ends).text, text_plural(sum.stray_ends));
    if (sum.crossed_ends)
        profile_remark(
            profile,
            "Region '%s' was ended %s time%s while '%s', which began inside it, was still open.",
            name, units_count(sum.crossed_ends).text, text_plural(sum.crossed_ends),
            catalog_name(regions->catalog, sum.crossed));
    if (sum.unended)
        profile_remark(profile, "Region '%s' lacks %s end%s, and so lasts until its thread ended.",
                       name, units_count(sum.unended).text, text_plural(sum.unended));
}

static void sum_threads(const Regions *regions, int function, const Groups *by_function,
                        GArray *stays)
{
    Profile *profile = regions->profile;
    struct region sum = {.function = function, .thread = NONE, .flops = UNKNOWN, .bytes = UNKNOWN};
    struct extra faults = {0};
    for (int i = 0; i < groups_size(by_function, function); i++) {
        const struct region *row = profile_region(profile, groups_row(by_function, function, i));
        const struct extra *extra =
            &g_array_index(regions->extras, struct extra, groups_row(by_function, function, i));
        calls_add(&sum.calls, row->calls);
        calls_add(&sum.total_ns, row->total_ns);
        add_work(&sum.flops, row->flops);
        add_work(&sum.bytes, row->bytes);
        for (int j = 0; j < MOST_COUNTERS; j++)
            calls_add(&sum.counts[j], row->counts[j]);
        sum.elapsed_ns = MAX(sum.elapsed_ns, row->total_ns);
        calls_add(&faults.stray_ends, extra->stray_ends);
        calls_add(&faults.crossed_ends, extra->crossed_ends);
        calls_add(&faults.unended, extra->unended);
        faults.crossed = extra->crossed_ends ? extra->crossed : faults.crossed;
    }
    g_array_sort(stays, earliest_first);
    sum.elapsed_ns =
        CLAMP(llround(fmin(measure_elapsed(stays), 0x1p62)), sum.elapsed_ns, sum.total_ns);
    sum.workers = count_most_at_once(stays);
    for (int i = 0; i < groups_size(by_function, function); i++)
        count_work(profile, profile_region(profile, groups_row(by_function, function, i)), &sum);
    count_work(profile, &sum, &sum);
    profile_add_region(profile, sum);
    remark_on(regions, profile_function(profile, function)->name, faults);
}

void regions_finish(Regions *regions)
{
    const Profile *profile = regions->profile;
    if (!profile->regions->len)
        return;
    g_autoptr(GArray) events = list_events(regions);
    g_autoptr(Groups) by_row =
        groups_new(events, offsetof(struct stay, row), profile_count(profile, regions));
    g_autoptr(Groups) by_function = groups_new(profile->regions, offsetof(struct region, function),
                                               profile_count(profile, functions));
    g_autoptr(GArray) stays = g_array_new(FALSE, FALSE, sizeof(struct stay));
    for (int function = 0; function < profile_count(profile, functions); function++) {
        g_array_set_size(stays, 0);
        for (int i = 0; i < groups_size(by_function, function); i++)
            add_stays(regions, stays, groups_row(by_function, function, i), events, by_row);
        if (groups_size(by_function, function))
            sum_threads(regions, function, by_function, stays);
    }
}
