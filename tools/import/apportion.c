#include "import/apportion.h"

#include <math.h>

/* How many samples an estimate is worth. One for a call that was closed late is worth less, since
 * its pool holds some of its caller's time. */
#define ESTIMATE_WEIGHT 2.0
#define LATE_ESTIMATE_WEIGHT 0.25

/* An estimate misses a function whose calls grow, so this many samples halve its worth. */
#define HALVING_SAMPLES 6.0

/* Timing a very short call mostly measures the clock. These are the least that code takes. */
#define LEAST_CALL_NS 0.5
#define TINY_CALL_NS 1.0

/* What an untimed call costs with each kind of hook, against the calibrated kind. */
static const double relative_hook_cost[DWELL_HOOK_KINDS] = {
    [DWELL_HOOK_CYG] = 1,    [DWELL_HOOK_FENTRY] = 0.7, [DWELL_HOOK_MCOUNT] = 2,
    [DWELL_HOOK_LEAF] = 0.4, [DWELL_HOOK_TINY] = 0.3,
};

/* Estimated time on its way up to the pool that holds it. */
struct load {
    double work_ns;
    double hooks_ns;
};

struct share {
    double pool_ns;
    struct load held;   /* by this pool, from the contexts below */
    struct load passed; /* from below, during this context's untimed calls */
    double calls_made;
    double own_ns;     /* estimated: this context's work in its own pool */
    double outside_ns; /* and in pools above */
    double staying;    /* the part of what goes up that the parent's pool holds */

    double sampled_ns;    /* the weight of the samples in this pool */
    double evidence;      /* their number, and the estimate's worth */
    double estimate_rate; /* time for each estimated nanosecond in this pool */
    double outside_rate;  /* and for each one in the pools above */

    double seen_ns;       /* the weight of the samples in this context */
    double seen_below_ns; /* and in the library functions that it calls */
    double self_ns;
    int home;              /* the pool that has most of this context's time */
    double subtree_ns;     /* with the contexts below that have the same home */
    double variance_below; /* of the time of those that have other homes */
};

struct division {
    GArray *tallies;
    GArray *samples;
    struct share *shares;
    double tick_ns;
    double counted_ns, timed_inside_ns, timed_outside_ns;
    double overhead_ns;
};

static void add_load(struct load *sum, struct load load, double part)
{
    sum->work_ns += load.work_ns * part;
    sum->hooks_ns += load.hooks_ns * part;
}

static double untimed_entries(const struct tally *tally)
{
    return fmax(tally->entries - tally->timed_entries, 0);
}

/* The part of its activity during which a context owned the time. */
static double timed_part(const struct tally *tally)
{
    if (tally->parent == NONE)
        return 1;
    return fmin(tally->direct_timed_entries / fmax(tally->direct_entries, 1), 1);
}

/* Both are timed at first, so a callee's untimed calls fall in its caller's pool only after its
 * own timed calls are over. A tail call ends its caller's timing. */
static double staying_part(const struct tally *tally, const struct tally *parent)
{
    if (parent->parent == NONE)
        return 1;
    double part = timed_part(parent);
    double untimed = tally->direct_entries - tally->direct_timed_entries;
    if (untimed > 0)
        part = fmax(tally->direct_entries * part - tally->direct_timed_entries, 0) / untimed;
    return part * (1 - tally->tail_entries / fmax(tally->direct_entries, 1));
}

/* Hooks that take their slow path cost more, and less evenly, than calibration shows. So a call
 * that measures no longer than its hooks and its callees' is taken to be tiny. */
static double call_estimate(const struct division *division, const struct tally *tally,
                            const struct share *share, double own_calls)
{
    if (own_calls <= 0)
        return TINY_CALL_NS;
    double ns = share->own_ns / own_calls;
    double warm_calls = tally->timed_entries - tally->cold_entries;
    if (warm_calls > 0 && own_calls <= tally->timed_entries)
        ns = fmax((tally->pool_ns - tally->cold_ns) / warm_calls -
                      (share->held.work_ns + share->held.hooks_ns) / own_calls,
                  0);
    double calls_made = share->calls_made / fmax(tally->entries, 1);
    double noise_ns =
        (division->timed_inside_ns + division->timed_outside_ns) * (1 + 2 * fmin(calls_made, 4));
    return TINY_CALL_NS + ns * ns * ns / fmax(ns * ns + noise_ns * noise_ns, 1);
}

/* Needs the contexts below to have been estimated. */
static void estimate(struct division *division, int index)
{
    const struct tally *tally = tally_at(division->tallies, index);
    struct share *share = &division->shares[index];
    double hook_ns = division->counted_ns * relative_hook_cost[tally->hook];
    double direct_untimed = fmax(tally->direct_entries - tally->direct_timed_entries, 0);
    double untimed_inside = fmax(untimed_entries(tally) - direct_untimed, 0) * timed_part(tally);
    double untimed_outside = untimed_entries(tally) - untimed_inside;
    double own_calls = tally->timed_entries + untimed_inside;

    share->held.hooks_ns +=
        tally->timed_entries * division->timed_inside_ns + untimed_inside * hook_ns;
    share->own_ns = fmax(share->pool_ns - share->held.work_ns - share->held.hooks_ns,
                         LEAST_CALL_NS * (own_calls + share->calls_made * timed_part(tally) / 2));
    share->outside_ns = untimed_outside * call_estimate(division, tally, share, own_calls);
    if (tally->parent == NONE)
        return;
    struct load up = share->passed;
    up.work_ns += share->outside_ns;
    up.hooks_ns += untimed_outside * hook_ns + tally->timed_entries * division->timed_outside_ns;
    division->shares[tally->parent].calls_made += tally->direct_entries;
    share->staying = staying_part(tally, tally_at(division->tallies, tally->parent));
    add_load(&division->shares[tally->parent].held, up, share->staying);
    add_load(&division->shares[tally->parent].passed, up, 1 - share->staying);
}

static bool is_library(const struct tally *tally)
{
    return tally->hook == DWELL_HOOK_NONE && tally->parent != NONE &&
           !(tally->flags & CONTEXT_MERGED);
}

double apportion_counted_ns(const GArray *tallies, const struct dwell_header *header)
{
    double calls = 0;
    for (int i = 0; i < (int)tallies->len; i++)
        calls +=
            untimed_entries(tally_at(tallies, i)) * relative_hook_cost[tally_at(tallies, i)->hook];
    return calls * header->costs.counted_ps / 1000.0;
}

/* Also corrects the cost of a hook, by what the samples saw of all hooks together. */
static void weigh_samples(struct division *division, double expected_ns)
{
    double in_hooks_ns = 0;
    for (guint i = 0; i < division->samples->len; i++) {
        const struct tallied_sample *sample =
            &g_array_index(division->samples, struct tallied_sample, i);
        division->shares[sample->owner].sampled_ns += sample->cpu_ns;
        if (sample->target == NONE) {
            in_hooks_ns += sample->cpu_ns;
            continue;
        }
        const struct tally *target = tally_at(division->tallies, sample->target);
        division->shares[sample->target].seen_ns += sample->cpu_ns;
        if (is_library(target))
            division->shares[target->parent].seen_below_ns += sample->cpu_ns;
    }
    for (int i = 0; i < (int)division->tallies->len; i++) {
        const struct tally *tally = tally_at(division->tallies, i);
        in_hooks_ns -=
            tally->timed_entries * (division->timed_inside_ns + division->timed_outside_ns);
    }
    double doubt_ns = ESTIMATE_WEIGHT * division->tick_ns;
    division->counted_ns *= (fmax(in_hooks_ns, 0) + doubt_ns) / (expected_ns + doubt_ns);
}

/* Gives a context its part of the estimates. Needs the contexts above to have had theirs. */
static void divide_by_estimate(struct division *division, int index)
{
    const struct tally *tally = tally_at(division->tallies, index);
    struct share *share = &division->shares[index];
    double worth = tally->exits_late ? LATE_ESTIMATE_WEIGHT : ESTIMATE_WEIGHT;
    double samples = share->sampled_ns / division->tick_ns;
    worth *= HALVING_SAMPLES / (HALVING_SAMPLES + samples);
    share->evidence = samples + worth;
    double estimated_ns = share->own_ns + share->held.work_ns + share->held.hooks_ns;
    if (estimated_ns > 0)
        share->estimate_rate = share->pool_ns * worth / share->evidence / estimated_ns;
    share->home = index;
    if (tally->parent != NONE) {
        const struct share *above = &division->shares[tally->parent];
        share->outside_rate =
            share->staying * above->estimate_rate + (1 - share->staying) * above->outside_rate;
        if (timed_part(tally) < 0.5)
            share->home = above->home;
    }
    share->self_ns = share->own_ns * share->estimate_rate + share->outside_ns * share->outside_rate;
    division->overhead_ns += share->held.hooks_ns * share->estimate_rate;
}

/* An estimate does not tell a function from the libraries that it calls; only samples do. */
static void give_libraries_their_part(struct division *division)
{
    for (int i = (int)division->tallies->len - 1; i >= 0; i--) {
        const struct tally *tally = tally_at(division->tallies, i);
        struct share *share = &division->shares[i];
        struct share *caller = is_library(tally) ? &division->shares[tally->parent] : share;
        double all_ns =
            caller->seen_ns + caller->seen_below_ns + LATE_ESTIMATE_WEIGHT * division->tick_ns;
        share->self_ns = caller->self_ns *
                         (is_library(tally) ? share->seen_ns : all_ns - share->seen_below_ns) /
                         all_ns;
    }
}

static void divide_by_samples(struct division *division)
{
    for (guint i = 0; i < division->samples->len; i++) {
        struct tallied_sample *sample = &g_array_index(division->samples, struct tallied_sample, i);
        const struct share *owner = &division->shares[sample->owner];
        double ns = owner->pool_ns * sample->cpu_ns / division->tick_ns / owner->evidence;
        sample->share_ns = ns;
        if (sample->target == NONE)
            division->overhead_ns += ns;
        else
            division->shares[sample->target].self_ns += ns;
    }
}

/* Far beyond any run, and safe to add up. */
static int64_t whole_ns(double ns)
{
    return llround(fmin(fmax(ns, 0), 0x1p56));
}

/* The standard error of a share of a pool, as a Dirichlet posterior has it. */
static int64_t error_of(double ns, const struct share *pool)
{
    return whole_ns(sqrt(ns * fmax(pool->pool_ns - ns, 0) / (pool->evidence + 1)));
}

static void store_results(struct division *division)
{
    for (int i = (int)division->tallies->len - 1; i >= 0; i--) {
        struct tally *tally = tally_at(division->tallies, i);
        struct share *share = &division->shares[i];
        const struct share *home = &division->shares[share->home];
        share->subtree_ns += share->self_ns;
        tally->costs.self.cpu_ns = whole_ns(share->self_ns);
        tally->costs.self.error_ns = error_of(share->self_ns, home);
        double variance = pow((double)error_of(share->subtree_ns, home), 2) + share->variance_below;
        tally->costs.total.error_ns = whole_ns(sqrt(variance));
        if (share->home != i)
            division->shares[tally->parent].subtree_ns += share->subtree_ns;
        if (tally->parent != NONE)
            division->shares[tally->parent].variance_below +=
                share->home == i ? variance : share->variance_below;
    }
}

int64_t apportion(GArray *tallies, GArray *samples, const struct dwell_header *header,
                  double stray_wait_ns)
{
    int count = (int)tallies->len;
    g_autofree struct share *shares = g_new0(struct share, tallies->len);
    struct division division = {.tallies = tallies,
                                .samples = samples,
                                .shares = shares,
                                .tick_ns = header->tick_ns,
                                .counted_ns = header->costs.counted_ps / 1000.0,
                                .timed_inside_ns = header->costs.timed_inside_ps / 1000.0,
                                .timed_outside_ns = header->costs.timed_outside_ps / 1000.0};
    double pools_ns = 0;
    for (int i = 0; i < count; i++)
        pools_ns += tally_at(tallies, i)->pool_ns;
    for (int i = 0; i < count; i++)
        shares[i].pool_ns =
            tally_at(tallies, i)->pool_ns * fmax(1 - stray_wait_ns / fmax(pools_ns, 1), 0);
    weigh_samples(&division, apportion_counted_ns(tallies, header));
    for (int i = count - 1; i >= 0; i--)
        estimate(&division, i);
    for (int i = 0; i < count; i++)
        divide_by_estimate(&division, i);
    give_libraries_their_part(&division);
    divide_by_samples(&division);
    store_results(&division);
    return whole_ns(division.overhead_ns);
}
