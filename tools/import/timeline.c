#include "import/timeline.h"

#include "import/capture/trace.h"

/* An import takes about 50 bytes of memory for each. */
enum { MOST_EVENTS = 200000000 };

struct importing {
    Profile *profile;
    const Contexts *contexts;
    const struct recorded_thread *recorded;
    const struct thread_setting *setting;
    const int *edge_contexts;
    GHashTable *buckets; /* (function, bucket) -> durations */
};

static const struct dwell_edge *edge_record(const struct importing *importing, int edge)
{
    return g_array_index(importing->recorded->edges, struct recorded_edge, edge).record;
}

/* The context of the calls along an edge; or NONE. A region's body may have hooks of its own,
 * inside the call that the region's wrapper has made. */
static int called_context(const struct importing *importing, int edge)
{
    int tally = importing->contexts->edges[edge].tally;
    bool is_inner = tally != NONE &&
                    tally_at(importing->contexts->tallies, tally)->hook == DWELL_HOOK_TEAM &&
                    edge_record(importing, edge)->hook != DWELL_HOOK_TEAM;
    return is_inner ? NONE : importing->edge_contexts[edge];
}

static void count_durations(const struct importing *importing, int edge, int64_t count,
                            uint64_t shortest_ns, uint64_t longest_ns)
{
    Profile *profile = importing->profile;
    int context = called_context(importing, edge);
    if (context == NONE || shortest_ns > longest_ns || (longest_ns | (uint64_t)count) >> 56)
        return;
    /* Some of the hooks' own time lies between a call's two readings of the clock. */
    int64_t hooks_ns = importing->setting->header->costs.timed_inside_ps / 1000;
    struct durations more = {
        profile_context(profile, context)->thread, profile_context(profile, context)->function,
        count, MAX((int64_t)shortest_ns - hooks_ns, 0), MAX((int64_t)longest_ns - hooks_ns, 0)};
    int bucket = count ? (int)dwell_duration_bucket(shortest_ns) : NONE;
    int index = pair_map_get(importing->buckets, more.function, bucket);
    if (index == NONE) {
        pair_map_set(importing->buckets, more.function, bucket,
                     profile_add_durations(profile, more));
        return;
    }
    struct durations *durations = profile_durations(profile, index);
    calls_add(&durations->count, count);
    durations->shortest_ns = MIN(durations->shortest_ns, more.shortest_ns);
    durations->longest_ns = MAX(durations->longest_ns, more.longest_ns);
}

static void add_event(const struct importing *importing, int edge, const struct dwell_event *record,
                      bool is_traced)
{
    struct event event = {.start_ns = thread_run_ns(importing->setting, record->start_ns),
                          .end_ns = thread_run_ns(importing->setting, record->end_ns),
                          .context = record->wait_kind ? importing->edge_contexts[edge]
                                                       : called_context(importing, edge),
                          .wait_kind = record->wait_kind,
                          .is_estimate = record->is_estimate && !record->wait_kind,
                          .is_traced = is_traced};
    if (event.context != NONE && event.start_ns <= event.end_ns &&
        record->wait_kind < DWELL_WAIT_KINDS)
        profile_add_event(importing->profile, event);
}

static void add_traced_call(int edge, uint64_t start_ns, uint64_t end_ns, void *data)
{
    const struct importing *importing = data;
    add_event(importing, edge, &(struct dwell_event){.start_ns = start_ns, .end_ns = end_ns}, true);
    count_durations(importing, edge, 1, end_ns - start_ns, end_ns - start_ns);
}

/* The runtime knows where a leaf starts, but not where it ends. */
static bool is_confirmed(const struct importing *importing, int edge,
                         const struct dwell_event *event)
{
    const struct dwell_edge *record = edge_record(importing, edge);
    return !event->offset || catalog_sampled(importing->contexts->catalog, record->site_module,
                                             record->site + event->offset)
                                     .entry == importing->contexts->edges[edge].callee.entry;
}

static void add_recorded(const struct importing *importing)
{
    const struct recorded_thread *recorded = importing->recorded;
    for (guint i = 0; i < recorded->events->len; i++) {
        const struct recorded_item *item =
            &g_array_index(recorded->events, struct recorded_item, i);
        const struct dwell_event *event = item->record;
        uint64_t ns = event->end_ns - event->start_ns;
        if (ns < importing->setting->header->shortest_event_ns ||
            !is_confirmed(importing, item->edge, event))
            continue;
        add_event(importing, item->edge, event, false);
        if (event->is_estimate)
            count_durations(importing, item->edge, 0, ns, ns);
    }
    for (guint i = 0; i < recorded->durations->len; i++) {
        const struct recorded_item *item =
            &g_array_index(recorded->durations, struct recorded_item, i);
        const struct dwell_durations *bucket = item->record;
        if (bucket->count)
            count_durations(importing, item->edge, (int64_t)bucket->count, bucket->shortest_ns,
                            bucket->longest_ns);
    }
}

static void add_open_calls(const struct importing *importing, const struct dwell_event *last_wait)
{
    const GArray *frames = importing->recorded->open_frames;
    for (guint i = 0; i < frames->len; i++) {
        const struct recorded_item *item = &g_array_index(frames, struct recorded_item, i);
        const struct dwell_frame *frame = item->record;
        if (frame->position & DWELL_FRAME_TIMED)
            add_event(
                importing, item->edge,
                &(struct dwell_event){.start_ns = frame->started_ns, .end_ns = last_wait->end_ns},
                true);
    }
    if (last_wait->start_ns < last_wait->end_ns)
        add_event(importing, thread_top_edge(importing->recorded), last_wait, false);
}

/* What encloses comes first. Contexts come after their parents. */
static int compare_events(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    const struct event *first = a, *second = b;
    if (first->start_ns != second->start_ns)
        return first->start_ns < second->start_ns ? -1 : 1;
    if (first->end_ns != second->end_ns)
        return first->end_ns > second->end_ns ? -1 : 1;
    if (!first->wait_kind != !second->wait_kind)
        return first->wait_kind ? 1 : -1;
    return first->context - second->context;
}

/* The depth of an event's context, or more inside a recursion that was folded. */
static void set_depths(const Profile *profile, struct event *events, size_t count,
                       int first_context)
{
    g_autofree guint *depths =
        g_new0(guint, (gsize)(profile_count(profile, contexts) - first_context) + 1);
    for (int i = first_context; i < profile_count(profile, contexts); i++)
        if (profile_context(profile, i)->parent != NONE)
            depths[i - first_context] =
                depths[profile_context(profile, i)->parent - first_context] + 1;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (struct event *event = events; event < events + count; event++) {
        const struct event *outer = NULL;
        while (open->len && ((outer = open->pdata[open->len - 1])->end_ns < event->end_ns ||
                             outer->end_ns <= event->start_ns))
            g_ptr_array_set_size(open, (int)open->len - 1);
        event->depth = MAX(depths[event->context - first_context] + !!event->wait_kind,
                           open->len ? outer->depth + 1U : 0);
        if (!event->wait_kind && !event->is_estimate)
            g_ptr_array_add(open, event);
    }
}

void timeline_import(Profile *profile, const Contexts *contexts,
                     const struct recorded_thread *recorded, const struct thread_setting *setting,
                     const int *edge_contexts, const struct dwell_event *last_wait)
{
    g_autoptr(GHashTable) buckets = pair_map_new();
    struct importing importing = {profile, contexts, recorded, setting, edge_contexts, buckets};
    guint first = profile->events->len;
    if (first + trace_capacity(recorded) <= MOST_EVENTS)
        trace_read(recorded, add_traced_call, &importing);
    else
        profile_remark(
            profile,
            "The trace is past the limit of 200 million calls, so the timeline lacks some threads' "
            "calls; totals have them. Trace less, with --trace-function.");
    add_recorded(&importing);
    add_open_calls(&importing, last_wait);
    guint count = profile->events->len - first;
    if (!count)
        return;
    int first_context = profile_count(profile, contexts),
        thread = profile_count(profile, threads) - 1;
    while (first_context > 0 && profile_context(profile, first_context - 1)->thread == thread)
        first_context--;
    struct event *events = profile_event(profile, (int)first);
    g_qsort_with_data(events, (int)count, sizeof *events, compare_events, NULL);
    set_depths(profile, events, count, first_context);
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first < second) - (first > second);
}

void timeline_trim(Profile *profile, guint first, guint64 cap)
{
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int i = (int)first; i < profile_count(profile, events); i++) {
        const struct event *event = profile_event(profile, i);
        if (!event->is_traced)
            g_array_append_vals(lengths, &(int64_t){event->end_ns - event->start_ns}, 1);
    }
    if (lengths->len <= cap)
        return;
    g_array_sort(lengths, longest_first);
    int64_t shortest_ns = g_array_index(lengths, int64_t, cap) + 1;
    guint kept = first;
    for (int i = (int)first; i < profile_count(profile, events); i++) {
        struct event event = *profile_event(profile, i);
        if (event.is_traced || event.end_ns - event.start_ns >= shortest_ns)
            *profile_event(profile, (int)kept++) = event;
    }
    g_array_set_size(profile->events, kept);
    struct run *run = profile_run(profile, 0);
    run->timeline_shortest_ns = MAX(run->timeline_shortest_ns, shortest_ns);
}
