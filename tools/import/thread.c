#include "import/thread.h"

#include <math.h>

#include "import/apportion.h"
#include "import/attribute.h"

/* Gives the time between a thread's last record and its process's end to the calls that were
 * open. A thread that was running would have been sampled, so a long silence was a wait. Returns
 * the end of the thread. */
static uint64_t close_open_calls(Contexts *contexts, const struct recorded_thread *thread,
                                 const struct thread_setting *setting)
{
    int top = contexts->edges[thread->top].tally;
    for (int i = top; i > 0; i = tally_at(contexts->tallies, i)->parent)
        if (tally_at(contexts->tallies, i)->hook != DWELL_HOOK_MCOUNT)
            tally_at(contexts->tallies, i)->flags |= CONTEXT_UNFINISHED;
    uint64_t stamp_ns = thread->record->stamp_ns, tick_ns = setting->header->tick_ns;
    if ((thread->record->flags & DWELL_THREAD_ENDED) || setting->end_ns <= stamp_ns)
        return stamp_ns;
    uint64_t silence_ns = setting->end_ns - stamp_ns;
    uint64_t running_ns = silence_ns < 2 * tick_ns ? MIN(silence_ns, tick_ns) : 0;
    tally_at(contexts->tallies, contexts->edges[thread->owner].tally)->pool_ns +=
        (double)running_ns;
    times_add(&tally_at(contexts->tallies, top)->costs.self,
              (struct times){.wait_ns = (int64_t)(silence_ns - running_ns)});
    return setting->end_ns;
}

static void count_calls(struct run *run, const Catalog *catalog, const struct tally *tally)
{
    if ((tally->flags & CONTEXT_INLINED) ||
        (tally->hook != DWELL_HOOK_NONE && catalog_is_hand_picked(catalog, tally->entry)))
        calls_add(&run->hand_picked_calls, tally->costs.calls);
    calls_add(&run->calls, tally->costs.calls);
    if (tally->hook == DWELL_HOOK_MCOUNT)
        calls_add(&run->entry_only_calls, tally->costs.calls);
    if (tally->flags & CONTEXT_INLINED)
        calls_add(&run->inlined_calls, tally->costs.calls);
}

/* Returns each tally's index among the profile's contexts. The root's own time becomes a context
 * beside the outermost calls. */
static int *publish_contexts(Profile *profile, const Contexts *contexts, int thread)
{
    int *indices = g_new(int, contexts->tallies->len);
    for (int i = 0; i < (int)contexts->tallies->len; i++) {
        const struct tally *tally = tally_at(contexts->tallies, i);
        indices[i] = NONE;
        if (i == 0 && !tally->costs.self.cpu_ns && !tally->costs.self.wait_ns)
            continue;
        int entry = i ? tally->entry : catalog_placeholder(contexts->catalog, "[uninstrumented]");
        struct context context = {.parent = i ? indices[tally->parent] : NONE,
                                  .function = catalog_publish(contexts->catalog, entry),
                                  .thread = thread,
                                  .flags = tally->flags,
                                  .costs = tally->costs};
        if (i == 0)
            context.costs.total.error_ns = context.costs.self.error_ns;
        int index = profile_add_context(profile, context);
        indices[i] = i ? index : NONE;
        count_calls(profile_run(profile, 0), contexts->catalog, tally);
    }
    return indices;
}

/* The runtime adds up raw samples. Totals are scaled as the samples' self times were. */
static struct times scale_merged(struct times times, double scale, double tick_ns)
{
    double ns = fmin((double)times.cpu_ns * scale, 0x1p56);
    return (struct times){llround(ns), times.wait_ns, llround(sqrt(ns * tick_ns))};
}

static void publish_merged_arcs(Profile *profile, const Contexts *contexts, double sampled_ns,
                                double tick_ns)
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

static int64_t on_run_clock(uint64_t ns, const struct thread_setting *setting)
{
    return MAX((int64_t)(ns + (uint64_t)setting->offset_ns), 0);
}

void thread_import(Profile *profile, Catalog *catalog, const struct recorded_thread *recorded,
                   const struct thread_setting *setting)
{
    const struct dwell_thread_record *record = recorded->record;
    g_autoptr(Contexts) contexts = contexts_build(catalog, recorded);
    double merged_ns = 0;
    g_autoptr(GArray) samples = attribute_samples(contexts, recorded, &merged_ns);
    uint64_t end_ns = close_open_calls(contexts, recorded, setting);
    int64_t hooks_ns =
        apportion(contexts->tallies, samples, setting->header, (double)record->stray_wait_ns);

    struct times self = {0};
    for (int i = 0; i < (int)contexts->tallies->len; i++)
        times_add(&self, tally_at(contexts->tallies, i)->costs.self);
    g_autofree char *name = g_strndup(record->name, sizeof record->name);
    struct thread thread = {.process = setting->process,
                            .tid = record->tid,
                            .name = profile_keep(profile, name),
                            .start_ns = on_run_clock(record->start_ns, setting),
                            .end_ns = on_run_clock(end_ns, setting),
                            .cpu_ns = self.cpu_ns,
                            .wait_ns = self.wait_ns,
                            .overhead_ns = hooks_ns + (int64_t)record->overhead_ns};
    g_autofree int *indices =
        publish_contexts(profile, contexts, profile_add_thread(profile, thread));
    for (guint i = 0; i < contexts->folds->len; i++) {
        struct fold fold = g_array_index(contexts->folds, struct fold, i);
        profile_add_fold(profile, (struct fold){indices[fold.from], indices[fold.to], fold.calls});
    }
    publish_merged_arcs(profile, contexts, merged_ns, setting->header->tick_ns);
}
