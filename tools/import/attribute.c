#include "import/attribute.h"

#include <math.h>

#define MOST_TICKS_IN_HOOKS 1.5

/* A frame that died unseen stays on top only until the next hook, so its caller is near. */
enum { MOST_ANCESTORS = 64 };

/* The tally that runs the code of `entry` when `tally` is on top; NONE if it is a library's. */
static int find_runner(const Contexts *contexts, int tally, int entry)
{
    for (int i = 0; i < MOST_ANCESTORS && tally != NONE; i++) {
        const struct tally *current = tally_at(contexts->tallies, tally);
        if (i > 0 && current->host == entry)
            return tally;
        int child = pair_map_get(contexts->children, tally, entry);
        if (child == NONE || tally_at(contexts->tallies, child)->hook == DWELL_HOOK_NONE)
            child = pair_map_get(contexts->shortcuts, tally, entry);
        if (child != NONE)
            return child;
        tally = current->parent;
    }
    return NONE;
}

static int merged_tally(Contexts *contexts, int base, int entry)
{
    int heading =
        contexts_child(contexts, base, catalog_placeholder(contexts->catalog, "[merged contexts]"),
                       CONTEXT_MERGED);
    return entry == NONE ? heading : contexts_child(contexts, heading, entry, CONTEXT_MERGED);
}

/* A merged callee that had no frame, and so got nothing from the walk of the stack. */
static bool charge_merged_callee(Contexts *contexts, int caller, int callee,
                                 const struct dwell_sample *record)
{
    int at = pair_map_get(contexts->merged_index, caller, callee);
    if (at == NONE)
        return false;
    struct merged_arc *arc = &g_array_index(contexts->merged_arcs, struct merged_arc, at);
    struct times times = {.cpu_ns = (int64_t)record->cpu_ns, .wait_ns = (int64_t)record->wait_ns};
    times_add(&arc->total, times);
    times_add(&arc->outermost, times);
    return true;
}

struct runner {
    int caller;  /* the instrumented context */
    int library; /* the entry of the uninstrumented function that it had called, or NONE */
};

static struct runner runner_of(Contexts *contexts, const struct recorded_sample *sample,
                               bool has_code)
{
    const struct placed_edge *edge = &contexts->edges[sample->edge];
    int base = contexts->edges[sample->base].tally;
    struct code code = has_code ? catalog_sampled(contexts->catalog, sample->record->module,
                                                  sample->record->address)
                                : edge->host;
    bool is_own = code.entry == edge->host.entry ||
                  (!code.is_named && code.module == edge->host.module && code.module != NONE);
    if (!is_own) {
        int found = edge->tally == NONE ? NONE : find_runner(contexts, edge->tally, code.entry);
        if (found == NONE &&
            charge_merged_callee(contexts, edge->callee.entry, code.entry, sample->record))
            found = merged_tally(contexts, base, code.entry);
        if (found != NONE)
            return (struct runner){found, NONE};
    }
    int caller =
        edge->tally == NONE ? merged_tally(contexts, base, edge->callee.entry) : edge->tally;
    /* A parallel library's inner functions mean nothing to its users. */
    is_own |= tally_at(contexts->tallies, caller)->hook == DWELL_HOOK_EXCHANGE;
    return (struct runner){caller, is_own ? NONE : code.entry};
}

static void add_sample(GArray *samples, struct tallied_sample sample)
{
    if (sample.cpu_ns > 0)
        g_array_append_val(samples, sample);
}

/* Whether the thread does nothing but wait for parallel regions, and run them. */
static bool is_in_pool(const Contexts *contexts)
{
    bool has_region = false;
    for (int i = 1; i < (int)contexts->tallies->len; i++) {
        const struct tally *tally = tally_at(contexts->tallies, i);
        has_region |= tally->hook == DWELL_HOOK_TEAM;
        if (tally->parent == 0 && tally->hook != DWELL_HOOK_TEAM && tally->costs.calls > 0)
            return false;
    }
    return has_region;
}

GArray *attribute_samples(Contexts *contexts, const struct recorded_thread *thread, double tick_ns,
                          double *merged_ns)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(struct tallied_sample));
    *merged_ns = 0;
    bool is_pooled = is_in_pool(contexts);
    for (guint i = 0; i < thread->samples->len; i++) {
        const struct recorded_sample *sample =
            &g_array_index(thread->samples, struct recorded_sample, i);
        const struct dwell_sample *record = sample->record;
        double overhead = record->address ? catalog_overhead_part(contexts->catalog, record->module,
                                                                  record->address)
                                          : 1;
        bool has_code = overhead < 1;
        /* The runtime charges no merged arc with a sample in its own code. */
        struct runner runner =
            record->address || record->wait_kind
                ? runner_of(contexts, sample, has_code)
                : (struct runner){MAX(contexts->edges[sample->edge].tally, 0), NONE};
        if (is_pooled && runner.caller == 0)
            runner = (struct runner){
                contexts_child(contexts, 0, catalog_placeholder(contexts->catalog, "[OpenMP idle]"),
                               0),
                NONE};
        if (record->wait_kind) {
            contexts_add_wait(contexts,
                              (struct tallied_wait){runner.caller, record->wait_kind, record->lock,
                                                    record->count, (int64_t)record->wait_ns});
            continue;
        }
        if (tally_at(contexts->tallies, runner.caller)->flags & CONTEXT_MERGED)
            *merged_ns += (double)record->cpu_ns;
        int owner = contexts->edges[sample->owner].tally;
        /* The kernel's tick can miss a thread for long. A sample then stands for all that time, of
         * which one instant in a hook says little. */
        double hooks_ns = fmin((double)record->cpu_ns * overhead,
                               MOST_TICKS_IN_HOOKS * tick_ns * (double)record->count);
        add_sample(samples,
                   (struct tallied_sample){.target = NONE, .owner = owner, .cpu_ns = hooks_ns});
        if (!has_code) {
            add_sample(samples, (struct tallied_sample){.target = runner.caller,
                                                        .owner = owner,
                                                        .cpu_ns = (double)record->cpu_ns - hooks_ns,
                                                        .place = NONE});
            continue;
        }
        int target = runner.library == NONE
                         ? runner.caller
                         : contexts_child(contexts, runner.caller, runner.library, 0);
        tally_at(contexts->tallies, target)->costs.samples += record->count;
        add_sample(samples,
                   (struct tallied_sample){.target = target,
                                           .owner = owner,
                                           .cpu_ns = (double)record->cpu_ns - hooks_ns,
                                           .place = catalog_place(contexts->catalog, record->module,
                                                                  record->address, false),
                                           .count = record->count});
    }
    return samples;
}
