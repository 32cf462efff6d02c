#include "analysis/totals.h"

#include "analysis/latency.h"
#include "base/forest.h"

struct walk {
    Profile *profile;
    GHashTable *arc_index; /* (caller, callee) -> arc */
    int *context_arcs;
    int *function_depths; /* how often each is on the path */
    int *arc_depths;
};

static int arc_between(struct walk *walk, int caller, int callee)
{
    int index = pair_map_get(walk->arc_index, caller, callee);
    if (index == NONE) {
        index = profile_add_arc(walk->profile,
                                (struct arc){.caller = caller, .callee = callee, .calls = UNKNOWN});
        pair_map_set(walk->arc_index, caller, callee, index);
    }
    return index;
}

static void sum_subtrees(Profile *profile)
{
    int count = profile_count(profile, contexts);
    for (int i = 0; i < count; i++) {
        struct costs *costs = &profile_context(profile, i)->costs;
        int64_t error_ns = costs->total.error_ns;
        costs->total = costs->self;
        costs->total.error_ns = error_ns;
    }
    for (int i = count - 1; i >= 0; i--) {
        const struct context *context = profile_context(profile, i);
        struct times total = context->costs.total;
        total.error_ns = 0;
        if (context->parent != NONE)
            times_add(&profile_context(profile, context->parent)->costs.total, total);
    }
}

static void count_contexts(struct walk *walk)
{
    Profile *profile = walk->profile;
    for (int i = 0; i < profile_count(profile, functions); i++)
        profile_function(profile, i)->costs = (struct costs){.calls = UNKNOWN};
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        const struct context *context = profile_context(profile, i);
        int host = profile_host_of(profile, i);
        struct costs *costs =
            &profile_function(profile, profile_context(profile, host)->function)->costs;
        calls_add(&profile_function(profile, context->function)->costs.calls, context->costs.calls);
        calls_add(&costs->samples, context->costs.samples);
        times_add(&costs->self, context->costs.self);
        walk->context_arcs[i] = NONE;
        if (walk->context_arcs[host] != NONE)
            times_add(&profile_arc(profile, walk->context_arcs[host])->self, context->costs.self);
        if (context->flags & (CONTEXT_MERGED | CONTEXT_REGION))
            continue;
        walk->context_arcs[i] = arc_between(walk, profile_caller_of(profile, i), context->function);
        struct arc *arc = profile_arc(profile, walk->context_arcs[i]);
        calls_add(&arc->calls, context->costs.calls);
        times_add(&arc->self, context->costs.self);
    }
}

/* Moves folded calls from the arc of their context to the arc that they took. */
static void count_folds(struct walk *walk)
{
    Profile *profile = walk->profile;
    for (int i = 0; i < profile_count(profile, folds); i++) {
        const struct fold *fold = profile_fold(profile, i);
        if (walk->context_arcs[fold->to] == NONE)
            continue;
        struct arc *counted = profile_arc(profile, walk->context_arcs[fold->to]);
        counted->calls -= CLAMP(fold->calls, 0, MAX(counted->calls, 0));
        int taken = arc_between(walk, profile_function_of(profile, fold->from),
                                profile_function_of(profile, fold->to));
        calls_add(&profile_arc(profile, taken)->calls, fold->calls);
    }
}

static void count_merged_arcs(struct walk *walk)
{
    Profile *profile = walk->profile;
    for (int i = 0; i < profile_count(profile, merged_arcs); i++) {
        const struct merged_arc *merged = profile_merged_arc(profile, i);
        int index = arc_between(walk, merged->caller, merged->callee);
        struct costs *callee = &profile_function(profile, merged->callee)->costs;
        calls_add(&profile_arc(profile, index)->calls, merged->calls);
        times_add(&profile_arc(profile, index)->total, merged->total);
        calls_add(&callee->calls, merged->calls);
        times_add(&callee->total, merged->outermost);
    }
}

static void visit(int index, int step, void *data)
{
    struct walk *walk = data;
    const struct context *context = profile_context(walk->profile, index);
    int arc = walk->context_arcs[index];
    if (context->flags & CONTEXT_MERGED)
        return;
    if (step > 0 && walk->function_depths[context->function] == 0)
        times_add(&profile_function(walk->profile, context->function)->costs.total,
                  context->costs.total);
    walk->function_depths[context->function] += step;
    if (arc == NONE)
        return;
    if (step > 0 && walk->arc_depths[arc] == 0)
        times_add(&profile_arc(walk->profile, arc)->total, context->costs.total);
    walk->arc_depths[arc] += step;
}

static void sum_outermost(struct walk *walk)
{
    const Profile *profile = walk->profile;
    g_autofree int *parents = forest_parents(profile->contexts, offsetof(struct context, parent));
    forest_walk(parents, NULL, profile_count(profile, contexts), visit, walk);
}

void totals_compute(Profile *profile)
{
    g_array_set_size(profile->arcs, 0);
    g_autoptr(GHashTable) arc_index = pair_map_new();
    g_autofree int *context_arcs = g_new(int, profile->contexts->len);
    struct walk walk = {.profile = profile, .arc_index = arc_index, .context_arcs = context_arcs};
    sum_subtrees(profile);
    count_contexts(&walk);
    count_folds(&walk);
    count_merged_arcs(&walk);
    walk.function_depths = g_new0(int, profile->functions->len);
    walk.arc_depths = g_new0(int, profile->arcs->len);
    sum_outermost(&walk);
    g_free(walk.function_depths);
    g_free(walk.arc_depths);
    latency_compute(profile);
    /* The totals of merged calls are sampled apart from their self times. */
    for (int i = 0; i < profile_count(profile, functions); i++) {
        struct costs *costs = &profile_function(profile, i)->costs;
        costs->total.cpu_ns = MAX(costs->total.cpu_ns, costs->self.cpu_ns);
        costs->total.wait_ns = MAX(costs->total.wait_ns, costs->self.wait_ns);
        for (int j = 0; j < MOST_COUNTERS; j++)
            costs->total.counts[j] = MAX(costs->total.counts[j], costs->self.counts[j]);
    }
}

struct overall totals_overall(const Profile *profile)
{
    struct overall overall = {0};
    g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
    overall.threads =
        profile->members->len ? profile_count(profile, members) : profile_count(profile, threads);
    for (int i = 0; i < overall.threads; i++) {
        const struct thread *thread =
            profile_thread(profile, profile->members->len ? profile_member(profile, i)->thread : i);
        times_add(&overall.time,
                  (struct times){.cpu_ns = thread->cpu_ns, .wait_ns = thread->wait_ns});
        calls_add(&overall.overhead_ns, thread->overhead_ns);
        overall.processes += g_hash_table_add(processes, GINT_TO_POINTER(thread->process));
    }
    for (int i = 0; i < profile_count(profile, functions); i++) {
        const struct function *function = profile_function(profile, i);
        calls_add(&overall.calls, function->is_region ? 0 : function->costs.calls);
        calls_add(&overall.leading_ns, function->costs.self.cpu_ns);
        struct times counted = times_exchange(profile, function->costs.self);
        counted.cpu_ns = counted.wait_ns = counted.error_ns = 0;
        times_add(&overall.time, counted);
    }
    return overall;
}

static void lead_with(struct times *times, enum time_kind kind)
{
    if (kind == TIME_WAIT)
        times->cpu_ns = times->error_ns = 0;
    if (kind != TIME_CPU)
        calls_add(&times->cpu_ns, times->wait_ns);
    if (kind == TIME_WAIT)
        times->wait_ns = 0;
}

void totals_lead_with(Profile *profile, enum time_kind kind)
{
    for (int i = 0; i < profile_count(profile, contexts); i++) {
        lead_with(&profile_context(profile, i)->costs.self, kind);
        lead_with(&profile_context(profile, i)->costs.total, kind);
    }
    for (int i = 0; i < profile_count(profile, merged_arcs); i++) {
        lead_with(&profile_merged_arc(profile, i)->total, kind);
        lead_with(&profile_merged_arc(profile, i)->outermost, kind);
    }
    totals_compute(profile);
}

static void exchange(const Profile *profile, struct times *first, struct times *second)
{
    *first = times_exchange(profile, *first);
    *second = times_exchange(profile, *second);
}

static void exchange_spots(Profile *profile, int counter)
{
    g_autoptr(GArray) spots = g_array_copy(profile->spots);
    g_autoptr(GArray) hits = g_array_copy(profile->hits);
    g_array_set_size(profile->spots, 0);
    g_array_set_size(profile->hits, 0);
    for (guint i = 0; i < hits->len; i++) {
        struct hit hit = g_array_index(hits, struct hit, i);
        if (hit.counter == counter)
            profile_add_spot(
                profile,
                (struct spot){.context = hit.context, .place = hit.place, .ns = hit.count});
        else
            profile_add_hit(profile, hit);
    }
    for (guint i = 0; i < spots->len; i++) {
        struct spot spot = g_array_index(spots, struct spot, i);
        profile_add_hit(profile, (struct hit){spot.context, spot.place, counter, spot.ns});
    }
}

void totals_lead_with_counter(Profile *profile, int counter)
{
    profile->metric = counter + 1;
    for (int i = 0; i < profile_count(profile, functions); i++)
        exchange(profile, &profile_function(profile, i)->costs.self,
                 &profile_function(profile, i)->costs.total);
    for (int i = 0; i < profile_count(profile, arcs); i++)
        exchange(profile, &profile_arc(profile, i)->self, &profile_arc(profile, i)->total);
    for (int i = 0; i < profile_count(profile, contexts); i++)
        exchange(profile, &profile_context(profile, i)->costs.self,
                 &profile_context(profile, i)->costs.total);
    for (int i = 0; i < profile_count(profile, merged_arcs); i++)
        exchange(profile, &profile_merged_arc(profile, i)->total,
                 &profile_merged_arc(profile, i)->outermost);
    exchange_spots(profile, counter);
}

struct amount totals_amount(const Profile *profile, double value)
{
    return profile->metric ? units_events(value) : units_time(value);
}

double totals_ratio(const struct ratio *ratio, const int terms[2], const int64_t *counts)
{
    return counts[terms[1]] > 0
               ? ratio->factor * (double)counts[terms[0]] / (double)counts[terms[1]]
               : UNKNOWN;
}

double totals_percent(int64_t part, int64_t whole)
{
    return whole > 0 ? 100.0 * (double)part / (double)whole : 0;
}

double totals_overhead_percent(struct overall overall)
{
    int64_t all_ns = overall.time.cpu_ns;
    calls_add(&all_ns, overall.overhead_ns);
    return totals_percent(overall.overhead_ns, all_ns);
}
