#include "import/thread.h"

#include <math.h>

#include "base/groups.h"
#include "base/shares.h"
#include "import/apportion.h"
#include "import/attribute.h"
#include "import/parallel/workers.h"
#include "import/regions.h"
#include "import/timeline.h"

int thread_top_edge(const struct recorded_thread *thread)
{
    const GArray *frames = thread->open_frames;
    return frames->len ? g_array_index(frames, struct recorded_item, frames->len - 1).edge : 0;
}

/* What became of the time between a thread's last record and its process's end. */
struct ending {
    uint64_t end_ns;
    int top; /* the edge of the innermost open call */
    enum dwell_wait_kind wait_kind;
    uint64_t wait_ns;
};

/* Gives that time to the calls that were open. A thread that was running would have been sampled,
 * so a long silence was a wait. */
static struct ending close_open_calls(Contexts *contexts, const struct recorded_thread *thread,
                                      const struct thread_setting *setting)
{
    const struct dwell_thread_record *record = thread->record;
    struct ending ending = {.end_ns = record->stamp_ns, .top = thread_top_edge(thread)};
    int top = contexts->edges[ending.top].tally;
    for (int i = top; i > 0; i = tally_at(contexts->tallies, i)->parent)
        tally_at(contexts->tallies, i)->flags |= CONTEXT_UNFINISHED;
    if ((record->flags & DWELL_THREAD_ENDED) || setting->end_ns <= record->stamp_ns)
        return ending;
    ending.end_ns = setting->end_ns;
    if (setting->header->flags & DWELL_HEADER_IN_PAUSE)
        return ending;
    bool is_watched = record->awaited && record->awaited < DWELL_WAIT_KINDS;
    uint64_t silence_ns = MIN(setting->end_ns - record->stamp_ns, (uint64_t)1 << 56),
             tick_ns = setting->header->tick_ns;
    uint64_t running_ns = !is_watched && silence_ns < 2 * tick_ns ? MIN(silence_ns, tick_ns) : 0;
    tally_at(contexts->tallies, contexts->edges[thread->owner].tally)->pool_ns +=
        (double)running_ns;
    ending.wait_kind = is_watched ? record->awaited : DWELL_WAIT_OTHER;
    ending.wait_ns = silence_ns - running_ns;
    contexts_add_wait(contexts, (struct tallied_wait){top, ending.wait_kind, record->awaited_lock,
                                                      1, (int64_t)ending.wait_ns});
    return ending;
}

static void count_calls(struct run *run, const Catalog *catalog, const struct tally *tally)
{
    if (tally->flags & CONTEXT_REGION)
        return;
    if ((tally->flags & CONTEXT_INLINED) ||
        (tally->hook != DWELL_HOOK_NONE && tally->hook < DWELL_HOOK_EXCHANGE &&
         catalog_is_hand_picked(catalog, tally->entry)))
        calls_add(&run->hand_picked_calls, tally->costs.calls);
    calls_add(&run->calls, tally->costs.calls);
    if (tally->hook == DWELL_HOOK_MCOUNT)
        calls_add(&run->entry_only_calls, tally->costs.calls);
    if (tally->flags & CONTEXT_INLINED)
        calls_add(&run->inlined_calls, tally->costs.calls);
}

/* A context is empty if all of its calls came during a pause. */
static bool *find_nonempty(const GArray *tallies)
{
    bool *nonempty = g_new0(bool, tallies->len);
    for (int i = (int)tallies->len - 1; i >= 0; i--) {
        const struct tally *tally = tally_at(tallies, i);
        nonempty[i] |=
            tally->costs.calls > 0 || tally->costs.self.cpu_ns || tally->costs.self.wait_ns;
        for (int j = 0; j < MOST_COUNTERS; j++)
            nonempty[i] |= tally->costs.self.counts[j] != 0;
        if (i > 0 && tally->parent > 0)
            nonempty[tally->parent] |= nonempty[i];
    }
    return nonempty;
}

/* Returns each tally's index among the profile's contexts, or NONE. The root's own time becomes a
 * context beside the outermost calls. */
static int *publish_contexts(Profile *profile, const Contexts *contexts, int thread)
{
    g_autofree bool *nonempty = find_nonempty(contexts->tallies);
    int *indices = g_new(int, contexts->tallies->len);
    for (int i = 0; i < (int)contexts->tallies->len; i++) {
        const struct tally *tally = tally_at(contexts->tallies, i);
        indices[i] = NONE;
        if (!nonempty[i])
            continue;
        int entry = i ? tally->entry : catalog_placeholder(contexts->catalog, "[uninstrumented]");
        struct context context = {.parent = tally->parent > 0 ? indices[tally->parent] : NONE,
                                  .function = catalog_publish(contexts->catalog, entry),
                                  .thread = thread,
                                  .flags = tally->flags,
                                  .costs = tally->costs};
        if (i == 0)
            context.costs.total.error_ns = context.costs.self.error_ns;
        indices[i] = profile_add_context(profile, context);
        count_calls(profile_run(profile, 0), contexts->catalog, tally);
    }
    return indices;
}

static void publish_folds_and_waits(Profile *profile, const Contexts *contexts, const int *indices)
{
    for (guint i = 0; i < contexts->folds->len; i++) {
        struct fold fold = g_array_index(contexts->folds, struct fold, i);
        if (indices[fold.from] != NONE && indices[fold.to] != NONE && fold.calls)
            profile_add_fold(profile,
                             (struct fold){indices[fold.from], indices[fold.to], fold.calls});
    }
    for (guint i = 0; i < contexts->waits->len; i++) {
        const struct tallied_wait *wait = &g_array_index(contexts->waits, struct tallied_wait, i);
        g_autofree char *lock =
            wait->kind == DWELL_WAIT_LOCK ? catalog_variable(contexts->catalog, wait->lock) : NULL;
        profile_add_wait(profile,
                         (struct wait){indices[wait->tally], wait_kind_names[wait->kind],
                                       profile_keep(profile, lock), wait->count, wait->ns});
    }
}

/* A context's self time is divided as its samples were. */
static void publish_spots(Profile *profile, const GArray *tallies, const GArray *samples,
                          const int *indices)
{
    g_autoptr(Groups) by_target =
        groups_new(samples, offsetof(struct tallied_sample, target), (int)tallies->len);
    for (int i = 0; i < (int)tallies->len; i++) {
        struct shares shares = {.amount = tally_at(tallies, i)->costs.self.cpu_ns};
        for (int pass = 0; pass < 2 && indices[i] != NONE; pass++) {
            for (int j = 0; j < groups_size(by_target, i); j++) {
                const struct tallied_sample *sample =
                    &g_array_index(samples, struct tallied_sample, groups_row(by_target, i, j));
                if (sample->place != NONE && pass == 0)
                    shares.weight += sample->share_ns;
                else if (sample->place != NONE)
                    profile_add_spot(profile,
                                     (struct spot){indices[i], sample->place, sample->count,
                                                   shares_take(&shares, sample->share_ns), 0});
            }
        }
    }
}

/* The runtime adds up raw samples. Totals are scaled as the samples' self times were. */
static struct times scale_merged(struct times times, double scale, double tick_ns)
{
    double ns = fmin((double)times.cpu_ns * scale, 0x1p56);
    return (struct times){
        .cpu_ns = llround(ns), .wait_ns = times.wait_ns, .error_ns = llround(sqrt(ns * tick_ns))};
}

static void publish_merged_arcs(Profile *profile, const Contexts *contexts, int thread,
                                double sampled_ns, double tick_ns)
{
    if (!contexts->merged_arcs->len)
        return;
    double apportioned_ns = 0;
    for (int i = 1; i < (int)contexts->tallies->len; i++) {
        const struct tally *tally = tally_at(contexts->tallies, i);
        if ((tally->flags | tally_at(contexts->tallies, tally->parent)->flags) & CONTEXT_MERGED)
            apportioned_ns += (double)tally->costs.self.cpu_ns;
    }
    double scale = apportioned_ns / fmax(sampled_ns, 1);
    for (guint i = 0; i < contexts->merged_arcs->len; i++) {
        struct merged_arc arc = g_array_index(contexts->merged_arcs, struct merged_arc, i);
        arc.caller = arc.caller == NONE ? NONE : catalog_publish(contexts->catalog, arc.caller);
        arc.thread = thread;
        arc.callee = catalog_publish(contexts->catalog, arc.callee);
        arc.total = scale_merged(arc.total, scale, tick_ns);
        arc.outermost = scale_merged(arc.outermost, scale, tick_ns);
        profile_add_merged_arc(profile, arc);
        calls_add(&profile_run(profile, 0)->calls, arc.calls);
    }
    profile_remark(
        profile,
        "The run had more calling contexts, or deeper ones, than are kept. Trees show the rest "
        "as [merged contexts]; counts and arcs are exact, and their times are from samples alone.");
}

int64_t thread_run_ns(const struct thread_setting *setting, uint64_t ns)
{
    return CLAMP((int64_t)(ns + (uint64_t)setting->offset_ns), 0, (int64_t)1 << 60);
}

static int publish_thread(Profile *profile, const Contexts *contexts,
                          const struct dwell_thread_record *record,
                          const struct thread_setting *setting, uint64_t end_ns, int64_t hooks_ns)
{
    struct times self = {0};
    for (int i = 0; i < (int)contexts->tallies->len; i++)
        times_add(&self, tally_at(contexts->tallies, i)->costs.self);
    g_autofree char *name = g_strndup(record->name, sizeof record->name);
    return profile_add_thread(
        profile, (struct thread){.process = setting->process,
                                 .tid = record->tid,
                                 .rank = UNKNOWN,
                                 .is_cut_short = !setting->header->exit_ns,
                                 .awaits_peer = record->awaited == DWELL_WAIT_PEER,
                                 .name = profile_keep(profile, name),
                                 .start_ns = thread_run_ns(setting, record->start_ns),
                                 .end_ns = thread_run_ns(setting, end_ns),
                                 .cpu_ns = self.cpu_ns,
                                 .wait_ns = self.wait_ns,
                                 .overhead_ns = hooks_ns + (int64_t)record->overhead_ns});
}

int *thread_import(Profile *profile, Catalog *catalog, const struct recorded_thread *recorded,
                   const struct thread_setting *setting, GArray *workers)
{
    g_autoptr(Contexts) contexts = contexts_build(catalog, recorded);
    double merged_ns = 0;
    g_autoptr(GArray) samples =
        attribute_samples(contexts, recorded, setting->header->tick_ns, &merged_ns);
    struct ending ending = close_open_calls(contexts, recorded, setting);
    int64_t hooks_ns = apportion(contexts->tallies, samples, setting->header,
                                 (double)recorded->record->stray_wait_ns);

    g_autoptr(Counts) counts = counts_divide(profile, contexts, recorded, setting->recording);
    int thread =
        publish_thread(profile, contexts, recorded->record, setting, ending.end_ns, hooks_ns);
    g_autofree int *indices = publish_contexts(profile, contexts, thread);
    publish_folds_and_waits(profile, contexts, indices);
    publish_spots(profile, contexts->tallies, samples, indices);
    counts_publish_hits(counts, indices);
    regions_add_thread(setting->regions, recorded, setting, counts, ending.end_ns);
    publish_merged_arcs(profile, contexts, thread, merged_ns, setting->header->tick_ns);

    int *edge_contexts = g_new(int, recorded->edges->len);
    for (guint i = 0; i < recorded->edges->len; i++)
        edge_contexts[i] =
            contexts->edges[i].tally == NONE ? NONE : indices[contexts->edges[i].tally];
    workers_add(workers, profile,
                &(struct worker_source){recorded, setting, contexts, samples, indices,
                                        edge_contexts, thread});
    struct dwell_event last_wait = {.start_ns = ending.end_ns - ending.wait_ns,
                                    .end_ns = ending.end_ns,
                                    .wait_kind = (uint16_t)ending.wait_kind};
    if (!setting->skips_timeline)
        timeline_import(profile, contexts, recorded, setting, edge_contexts, &last_wait);
    edge_contexts[0] = NONE;
    return edge_contexts;
}
