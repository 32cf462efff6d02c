#include "import/remarks.h"

#include <signal.h>
#include <string.h>

#include "base/units.h"

void remarks_on_process(Profile *profile, const struct dwell_header *header)
{
    static const struct {
        enum dwell_loss loss;
        const char *text;
    } losses[] = {
        {DWELL_LOSS_DISK,
         "The recording could not grow, so the contexts, threads and samples that came later are "
         "missing, with their calls and time. Set " DWELL_OUTPUT_VARIABLE
         " to a folder with room."},
        {DWELL_LOSS_CHILD,
         "A forked process could not start its recording, and its calls are "
         "missing. Set " DWELL_OUTPUT_VARIABLE " to a folder that it can write to."},
        {DWELL_LOSS_UNWIND_TABLES,
         "Some code has no unwind tables, so a callback, a fiber or a call after a jump may be "
         "shown under a call that was over. Compile with -fasynchronous-unwind-tables."},
        {DWELL_LOSS_REGIONS,
         "A signal handler marked a region in the middle of dwell's own work, and "
         "that mark is missing."},
        {DWELL_LOSS_COUNTERS, "Some threads could not open a counter, or the program closed its "
                              "descriptor, so counts are "
                              "too low. Each thread takes a descriptor for each event, from the "
                              "upper half of 'ulimit -n'."},
        {DWELL_LOSS_MEMORY, "The program ran out of memory, and some calls were not recorded."},
        {DWELL_LOSS_SAMPLES,
         "Some threads could not get a timer, so the times of their short functions are estimates. "
         "Raise 'ulimit -i'."},
        {DWELL_LOSS_EARLY, "Ifunc resolvers and .preinit_array made calls in more contexts than "
                           "are kept for them, and the rest are not counted."},
        {DWELL_LOSS_INLINED_EXITS,
         "A jump or an exception skipped the exit hooks of inlined functions, so the next calls of "
         "the function that caught it are shown under them. Counts are exact. 'dwell compile' "
         "avoids this with Clang, and on x86-64."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++)
        if (header->losses & losses[i].loss)
            profile_remark(profile, "%s", losses[i].text);
    if ((header->flags & DWELL_HEADER_COPIED) && !header->exit_code)
        profile_remark(
            profile,
            "The file system cannot map files, so the recording was written about once a second, "
            "and a process that did not exit may lack its last calls. Set " DWELL_OUTPUT_VARIABLE
            " to a local folder.");
    if (header->flags & DWELL_HEADER_PAUSED)
        profile_remark(
            profile,
            "The program paused its recording; calls and time in the pauses are left out.");
}

static const struct recorded_item *frame_at(const struct recorded_thread *thread, guint index)
{
    return &g_array_index(thread->open_frames, struct recorded_item, index);
}

static uint64_t position_of(const struct recorded_item *frame)
{
    return ((const struct dwell_frame *)frame->record)->position;
}

/* A thread's stack may have any size. The first frame is the root. */
static bool has_overflowed(const struct recorded_thread *thread,
                           const struct thread_setting *setting)
{
    enum { DEEP = 1000 };
    guint count = thread->open_frames->len;
    uint64_t limit = setting->header->stack_limit;
    if (count < 2 || setting->header->exit_ns || (setting->signal && setting->signal != SIGSEGV))
        return false;
    uint64_t used = position_of(frame_at(thread, 1)) - position_of(frame_at(thread, count - 1));
    return (setting->signal && count > DEEP) || (used > limit - limit / 8 && used <= limit);
}

void remarks_on_thread(Profile *profile, const struct recorded_thread *thread,
                       const struct thread_setting *setting, const int *edge_contexts)
{
    enum { LONGEST_PATH = 300 };
    int top = thread_top_edge(thread);
    if (!has_overflowed(thread, setting) || edge_contexts[top] == NONE)
        return;
    g_autofree char *path = profile_path(profile, edge_contexts[top], NULL);
    size_t skipped = MAX(strlen(path), LONGEST_PATH) - LONGEST_PATH;
    profile_remark(profile, "A thread seems to have overflowed its stack, %s calls deep in %s%s.",
                   units_count(thread->open_frames->len - 1).text, skipped ? "..." : "",
                   path + skipped);
    if (g_array_index(thread->edges, struct recorded_edge, top).record->hook == DWELL_HOOK_CYG)
        profile_remark(profile, "-finstrument-functions, in all its forms, turns tail calls into "
                                "calls. If the plain build does not overflow, that is the cause: "
                                "use 'dwell compile gcc' on x86-64, or -pg alone.");
}
