#include "import/counts.h"

#include <math.h>
#include <string.h>

#include "base/search.h"
#include "base/shares.h"
#include "import/runners.h"

#define LARGEST_COUNT 0x1p60

struct measure {
    double count, enabled_ns, running_ns;
};

struct item {
    uint64_t region;
    int owner; /* a tally */
    uint32_t event;
    struct code code; /* with no entry, for a pool or a region */
    const struct dwell_count *record;
};

struct counts {
    Profile *profile;
    Contexts *contexts;
    const Recording *recording;
    GArray *items; /* in the order of their members */
    GArray *hits;  /* struct hit, with tallies for contexts */
    struct {
        int counter; /* NONE if the thread lacks it */
        bool is_open;
        struct measure whole; /* in the thread */
    } events[DWELL_MOST_PERF_EVENTS];
};

static int compare_pools(gconstpointer a, gconstpointer b)
{
    const struct item *first = a, *second = b;
    if (first->region != second->region)
        return first->region < second->region ? -1 : 1;
    return first->owner != second->owner ? first->owner - second->owner
                                         : (int)(first->event - second->event);
}

static int compare_items(gconstpointer a, gconstpointer b)
{
    return compare_pools(a, b)
               ? compare_pools(a, b)
               : ((const struct item *)a)->code.entry - ((const struct item *)b)->code.entry;
}

static void add_measure(struct measure *sum, struct dwell_reading more)
{
    sum->count += (double)more.count;
    sum->enabled_ns += (double)more.enabled_ns;
    sum->running_ns += (double)more.running_ns;
}

static void list_items(Counts *counts, const struct recorded_thread *thread)
{
    for (guint i = 0; i < thread->counts->len; i++) {
        const struct recorded_item *recorded =
            &g_array_index(thread->counts, struct recorded_item, i);
        const struct dwell_count *record = recorded->record;
        struct item item = {record->region,
                            counts->contexts->edges[recorded->edge].tally,
                            record->event,
                            {.entry = NONE},
                            record};
        if (item.event >= counts->recording->event_count || item.owner == NONE)
            continue;
        if (record->address && !item.region)
            item.code = catalog_sampled(counts->contexts->catalog, record->module, record->address);
        else if (!item.region)
            add_measure(&counts->events[item.event].whole, record->reading);
        counts->events[item.event].is_open = true;
        g_array_append_val(counts->items, item);
    }
    g_array_sort(counts->items, compare_items);
}

static bool are_of_one_counter(const struct dwell_perf_event *a, const struct dwell_perf_event *b)
{
    return strncmp(a->counter, b->counter, sizeof a->counter) == 0;
}

/* NONE unless the thread has counted all of its events. */
static int counter_for(const Counts *counts, const struct dwell_perf_event *event)
{
    Profile *profile = counts->profile;
    g_autofree char *name = g_strndup(event->counter, sizeof event->counter);
    if (!counters_is_column(name))
        return NONE;
    for (guint i = 0; i < counts->recording->event_count; i++) {
        struct measure whole = counts->events[i].whole;
        if (are_of_one_counter(event, &counts->recording->events[i]) &&
            (!counts->events[i].is_open || (whole.enabled_ns > 0 && whole.running_ns <= 0))) {
            profile_remark(profile,
                           "%s was never counted in some threads, and their part is missing. "
                           "If they are not brief, ask for fewer counters at once.",
                           name);
            return NONE;
        }
    }
    int index = profile_find_counter(profile, name);
    if (index != NONE || profile->counters->len == MOST_COUNTERS)
        return index;
    return profile_add_counter(
        profile, (struct counter){.name = profile_keep(profile, name),
                                  .counts_kernel = !(event->flags & DWELL_PERF_NO_KERNEL)});
}

static int64_t whole_count(double count)
{
    return llround(fmin(count, LARGEST_COUNT));
}

static void assign_counters(Counts *counts)
{
    for (guint i = 0; i < counts->recording->event_count; i++) {
        int index = counts->events[i].counter = counter_for(counts, &counts->recording->events[i]);
        if (index == NONE)
            continue;
        struct counter *counter = profile_counter(counts->profile, index);
        calls_add(&counter->enabled_ns, whole_count(counts->events[i].whole.enabled_ns));
        calls_add(&counter->running_ns, whole_count(counts->events[i].whole.running_ns));
    }
}

/* While an event waited for its turn, it is taken to have gone on at its rate in the same place; or
 * else at its rate in the thread. */
static int64_t weigh(const Counts *counts, uint32_t event, struct measure measure)
{
    struct measure known = measure.running_ns > 0 ? measure : counts->events[event].whole;
    double missed_ns = fmax(measure.enabled_ns - measure.running_ns, 0);
    double count = measure.count + missed_ns * known.count / fmax(known.running_ns, 1);
    return whole_count(count * (double)counts->recording->events[event].weight);
}

static void add_count(const Counts *counts, int tally, int counter, int64_t count)
{
    calls_add(&tally_at(counts->contexts->tallies, tally)->costs.self.counts[counter], count);
}

static double time_of(const Counts *counts, const GArray *tallies, guint index)
{
    return (double)tally_at(counts->contexts->tallies, g_array_index(tallies, int, index))
               ->costs.self.cpu_ns +
           1;
}

/* Contexts that run the same code share its count as they share its time. */
static void give_to_runners(const Counts *counts, const GArray *tallies, int counter, int64_t count)
{
    struct shares shares = {.amount = count};
    for (guint i = 0; i < tallies->len; i++)
        shares.weight += time_of(counts, tallies, i);
    for (guint i = 0; i < tallies->len; i++)
        add_count(counts, g_array_index(tallies, int, i), counter,
                  shares_take(&shares, time_of(counts, tallies, i)));
}

/* The items are the samples of one function in a pool. */
static void divide_function(const Counts *counts, Runners *runners, const struct item *item,
                            const struct item *end, struct shares *pool)
{
    Catalog *catalog = counts->contexts->catalog;
    bool is_exact = counts->recording->events[item->event].period == 1;
    int counter = counts->events[item->event].counter;
    const GArray *tallies = NULL;
    int64_t sum = 0;
    for (; item < end; item++) {
        const struct dwell_count *record = item->record;
        double own = 1 - catalog_overhead_part(catalog, record->module, record->address + is_exact);
        int64_t count = whole_count(own * (double)shares_take(pool, (double)record->reading.count));
        if (!count)
            continue;
        tallies = tallies ? tallies : runners_find(runners, item->owner, item->code);
        struct hit hit = {g_array_index(tallies, int, 0),
                          catalog_place(catalog, record->module, record->address, is_exact),
                          counter, count};
        if (hit.place != NONE)
            g_array_append_val(counts->hits, hit);
        calls_add(&sum, count);
    }
    if (tallies)
        give_to_runners(counts, tallies, counter, sum);
}

/* What no sample accounts for stays with the owner. */
static void divide_pool(const Counts *counts, Runners *runners, const struct item *first,
                        const struct item *end)
{
    struct measure measure = {0};
    double sampled = 0;
    for (const struct item *item = first; item < end; item++) {
        if (item->code.entry == NONE)
            add_measure(&measure, item->record->reading);
        else
            sampled += (double)item->record->reading.count;
    }
    struct shares pool = {.amount = weigh(counts, first->event, measure),
                          .weight = fmax(measure.count, sampled)};
    for (const struct item *item = first, *next = first; item < end; item = next) {
        while (next < end && next->code.entry == item->code.entry)
            next++;
        if (item->code.entry != NONE)
            divide_function(counts, runners, item, next, &pool);
    }
    add_count(counts, first->owner, counts->events[first->event].counter, pool.amount - pool.taken);
}

Counts *counts_divide(Profile *profile, Contexts *contexts, const struct recorded_thread *thread,
                      const Recording *recording)
{
    if (!recording->event_count)
        return NULL;
    Counts *counts = g_new(Counts, 1);
    *counts = (Counts){.profile = profile,
                       .contexts = contexts,
                       .recording = recording,
                       .items = g_array_new(FALSE, FALSE, sizeof(struct item)),
                       .hits = g_array_new(FALSE, FALSE, sizeof(struct hit))};
    list_items(counts, thread);
    assign_counters(counts);
    g_autoptr(Runners) runners = runners_new(contexts);
    const struct item *items = (const struct item *)counts->items->data;
    for (guint first = 0, end = 0; first < counts->items->len && !items[first].region;
         first = end) {
        while (end < counts->items->len && compare_pools(&items[first], &items[end]) == 0)
            end++;
        if (counts->events[items[first].event].counter != NONE)
            divide_pool(counts, runners, items + first, items + end);
    }
    return counts;
}

void counts_free(Counts *counts)
{
    g_array_unref(counts->items);
    g_array_unref(counts->hits);
    g_free(counts);
}

void counts_publish_hits(const Counts *counts, const int *indices)
{
    for (guint i = 0; counts && i < counts->hits->len; i++) {
        struct hit hit = g_array_index(counts->hits, struct hit, i);
        if ((hit.context = indices[hit.context]) != NONE)
            profile_add_hit(counts->profile, hit);
    }
}

void counts_add_region(const Counts *counts, uint64_t id, int64_t sums[MOST_COUNTERS])
{
    if (!counts)
        return;
    for (guint i = search_lower_bound(counts->items, &(struct item){.region = id}, compare_pools);
         i < counts->items->len && g_array_index(counts->items, struct item, i).region == id; i++) {
        const struct item *item = &g_array_index(counts->items, struct item, i);
        struct measure measure = {0};
        add_measure(&measure, item->record->reading);
        if (counts->events[item->event].counter != NONE)
            calls_add(&sums[counts->events[item->event].counter],
                      weigh(counts, item->event, measure));
    }
}

void counts_remark(Profile *profile)
{
    for (int i = 0; i < profile_count(profile, counters); i++) {
        const struct counter *counter = profile_counter(profile, i);
        double percent = 100 * (double)counter->running_ns / (double)MAX(counter->enabled_ns, 1);
        if (counter->enabled_ns && percent < 99)
            profile_remark(profile,
                           "%s had to share the processor's counters. It was counted for %.0f%% "
                           "of the time, and scaled.",
                           counter->name, percent);
    }
}
