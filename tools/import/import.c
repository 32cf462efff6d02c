#include "import/import.h"

#include <string.h>

#include "import/code.h"
#include "import/counts.h"
#include "import/parallel/ranks.h"
#include "import/parallel/supersteps.h"
#include "import/processes.h"
#include "import/regions.h"
#include "import/remarks.h"
#include "import/repetitions.h"
#include "import/timeline.h"

enum { RUN_TIMELINE_CAP = 1000000 };

/* A recording that is worth reading. */
struct image {
    const char *path;
    struct dwell_header header;
    int replaced; /* the image that it came from by exec */
    int successor;
    int process;
    bool is_live;
};

struct importer {
    const struct import_options *options;
    Profile *profile;
    Catalog *catalog;
    Processes *processes;
    GArray *images;
    GArray *workers;
    GHashTable *clocks;     /* a description -> a struct thread_setting that has it */
    GArray *process_clocks; /* one more than each one's index; zero without a recording */
    Repetitions *repetitions;
    Regions *regions;
    GError *trouble; /* the first, which is the refusal if nothing can be imported */
};

static struct image *image_at(const struct importer *importer, int index)
{
    return &g_array_index(importer->images, struct image, index);
}

static void add_image(struct importer *importer, GHashTable *latest, struct image image)
{
    const struct dwell_header *header = &image.header;
    int index = (int)importer->images->len;
    char *identity =
        g_strdup_printf("%u %.*s", header->pid, (int)sizeof header->host, header->host);
    int previous = GPOINTER_TO_INT(g_hash_table_lookup(latest, identity)) - 1;
    if (previous != NONE && !header->forked_as && !image_at(importer, previous)->header.exit_ns) {
        image.replaced = previous;
        image_at(importer, previous)->successor = index;
    }
    g_hash_table_insert(latest, identity, GINT_TO_POINTER(index + 1));
    g_array_append_val(importer->images, image);
}

static void note_missing(struct importer *importer, const GError *trouble, bool is_expected)
{
    if (!importer->trouble)
        importer->trouble = g_error_copy(trouble);
    if (!is_expected)
        profile_remark(importer->profile, "A process is missing: %s.", trouble->message);
}

static void list_images(struct importer *importer, const RecordedRun *run)
{
    g_autoptr(GHashTable) latest = hash_text_table_new();
    for (guint i = 0; i < run->files->len; i++) {
        struct image image = {.path = g_array_index(run->files, struct run_file, i).path,
                              .replaced = NONE,
                              .successor = NONE,
                              .process = NONE};
        image.is_live = recording_is_live(image.path);
        g_autoptr(GError) trouble = NULL;
        enum recording_state state = recording_peek(image.path, &image.header, &trouble);
        if (state != RECORDING_VALID) {
            note_missing(importer, trouble, state == RECORDING_UNSTARTED && image.is_live);
            continue;
        }
        add_image(importer, latest, image);
        repetitions_expect(importer->repetitions, &image.header);
    }
}

/* On the recording's clock; zero if only its parent can have seen it. */
static uint64_t end_of(const struct importer *importer, const struct image *image)
{
    const struct dwell_header *header = &image->header;
    if (header->exit_ns)
        return header->exit_ns;
    if (image->successor != NONE)
        return image_at(importer, image->successor)->header.start_ns;
    if (image->is_live)
        return header->start_ns +
               MAX((uint64_t)profile_run(importer->profile, 0)->imported_unix_ns,
                   header->start_unix_ns) -
               header->start_unix_ns;
    return 0;
}

static void import_threads(struct importer *importer, const Recording *recording,
                           const struct thread_setting *setting)
{
    Profile *profile = importer->profile;
    int first = profile_count(profile, threads);
    g_autoptr(GPtrArray) edge_contexts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recording->threads->len; i++) {
        const struct recorded_thread *thread =
            &g_array_index(recording->threads, struct recorded_thread, i);
        g_ptr_array_add(edge_contexts, thread_import(profile, importer->catalog, thread, setting,
                                                     importer->workers));
        processes_read_thread(importer->processes, thread, setting, edge_contexts->pdata[i]);
        remarks_on_thread(profile, thread, setting, edge_contexts->pdata[i]);
        if (thread->creator == NONE)
            continue;
        const int *of_creator = edge_contexts->pdata[thread->creator];
        profile_add_origin(profile,
                           (struct origin){.thread = first + (int)i,
                                           .process = NONE,
                                           .creator = first + thread->creator,
                                           .context = thread->creator_edge == NONE
                                                          ? NONE
                                                          : of_creator[thread->creator_edge]});
        /* A thread has its creator's name until it takes another. */
        if (!*profile_thread(profile, first + (int)i)->name)
            profile_thread(profile, first + (int)i)->name =
                profile_thread(profile, first + thread->creator)->name;
    }
}

/* Clocks share only the time of day, until supersteps tell better. */
static void set_clock(struct importer *importer, struct thread_setting *setting)
{
    const struct dwell_header *header = setting->header;
    char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %.*s", header->clock_domain,
                                (int)sizeof header->host, header->host);
    const struct thread_setting *first = g_hash_table_lookup(importer->clocks, key);
    setting->clock = first ? first->clock : (int)g_hash_table_size(importer->clocks);
    setting->offset_ns =
        first ? first->offset_ns
              : (int64_t)(header->start_unix_ns - header->start_ns -
                          (uint64_t)profile_run(importer->profile, 0)->started_unix_ns);
    g_hash_table_insert(importer->clocks, key, g_memdup2(setting, sizeof *setting));
}

static void import_image(struct importer *importer, struct image *image)
{
    g_autoptr(GError) trouble = NULL;
    g_autoptr(Recording) recording = recording_read(image->path, &trouble);
    if (!recording) {
        note_missing(importer, trouble, false);
        return;
    }
    Profile *profile = importer->profile;
    if (recording->damage)
        profile_remark(profile, "%s, so some calls and their time are missing" RECORDING_ADVICE ".",
                       recording->damage);
    const struct dwell_header *header = recording->header;
    struct run *run = profile_run(profile, 0);
    repetitions_enter(importer->repetitions, importer->processes, header);
    struct thread_setting setting = {.header = header,
                                     .recording = recording,
                                     .regions = importer->regions,
                                     .skips_timeline = importer->options->skips_timeline,
                                     .end_ns = end_of(importer, image)};
    set_clock(importer, &setting);
    setting.process = image->process = processes_add(
        importer->processes, &setting,
        image->replaced == NONE ? NONE : image_at(importer, image->replaced)->process);
    g_array_set_size(importer->process_clocks, profile->processes->len);
    g_array_index(importer->process_clocks, int, setting.process) = setting.clock + 1;
    int64_t killed_ns = processes_killed_ns(importer->processes, setting.process, &setting.signal);
    if (!setting.end_ns && killed_ns != UNKNOWN)
        setting.end_ns = (uint64_t)killed_ns - (uint64_t)setting.offset_ns;
    guint first_event = profile->events->len;
    catalog_use(importer->catalog, recording);
    regions_name(importer->catalog, recording);
    import_threads(importer, recording, &setting);
    timeline_trim(profile, first_event, header->timeline_cap);
    run->timeline_shortest_ns =
        MAX(run->timeline_shortest_ns, (int64_t)(header->shortest_event_ns & INT64_MAX));
    remarks_on_process(profile, header);
    run->finished &= !image->is_live;
}

static void import_supersteps(const struct importer *importer)
{
    if (!importer->workers->len) {
        ranks_finish(importer->profile);
        return;
    }
    g_autoptr(Clocks) clocks =
        clocks_align(importer->workers, (int)g_hash_table_size(importer->clocks));
    clocks_apply(clocks, importer->process_clocks, importer->profile);
    ranks_finish(importer->profile);
    supersteps_import(importer->profile, importer->workers, clocks);
}

static void finish_run(const struct importer *importer)
{
    Profile *profile = importer->profile;
    struct run *run = profile_run(profile, 0);
    uint32_t flags = 0;
    uint64_t cap = RUN_TIMELINE_CAP;
    for (int i = 0; i < (int)importer->images->len; i++) {
        flags |= image_at(importer, i)->header.flags;
        cap = MAX(cap, image_at(importer, i)->header.timeline_cap);
    }
    processes_finish(importer->processes);
    import_supersteps(importer);
    repetitions_finish(importer->repetitions);
    regions_finish(importer->regions);
    counts_remark(profile);
    timeline_trim(profile, 0, cap);
    for (int i = 0; i < profile_count(profile, events); i++)
        run->timeline_calls +=
            !profile_event(profile, i)->wait_kind &&
            !(profile_context(profile, profile_event(profile, i)->context)->flags & CONTEXT_REGION);
    for (int i = 0; i < profile_count(profile, threads); i++)
        run->wall_ns = MAX(run->wall_ns, profile_thread(profile, i)->end_ns);
    if ((flags & DWELL_HEADER_TRACED) && !(flags & DWELL_HEADER_TRACE_MATCHED))
        profile_remark(
            profile,
            "Nothing was traced: no function that ran has a name that the patterns match.");
    if (!run->finished)
        profile_remark(profile, "The run had not finished; this is its profile so far.");
}

static void describe_run(const struct importer *importer, const RecordedRun *recorded)
{
    Profile *profile = importer->profile;
    const struct dwell_header *first = &image_at(importer, 0)->header;
    struct run *run = profile_run(profile, 0);
    run->name = profile_keep(profile, recorded->name);
    run->command = processes_command(profile, first->command, sizeof first->command);
    g_autofree char *processor = g_strndup(first->processor, sizeof first->processor);
    run->host = processes_host(profile, first);
    run->processor = profile_keep(profile, *g_strstrip(processor) ? processor : NULL);
    run->started_unix_ns = (int64_t)first->start_unix_ns;
    run->finished = true;
    run->recordings = recorded->files->len;
    run->tick_ns = first->tick_ns;
    run->counter_hz = (int64_t)first->counter_hz;
}

static bool fail_empty(const struct importer *importer, const RecordedRun *recorded, GError **error)
{
    if (importer->trouble)
        return fail(error, "%s", importer->trouble->message);
    if (profile_count(importer->profile, notes))
        return fail(error, "%s holds no calls. %s", recorded->folder,
                    profile_note(importer->profile, 0)->text);
    return fail(error,
                "%s holds no calls: its process stopped before it made any; run the program again",
                recorded->folder);
}

static bool import_images(struct importer *importer, const RecordedRun *recorded, GError **error)
{
    list_images(importer, recorded);
    if (!importer->images->len)
        return fail_empty(importer, recorded, error);
    describe_run(importer, recorded);
    g_autoptr(Processes) processes = processes_new(importer->profile);
    importer->processes = processes;
    for (guint i = 0; i < importer->images->len; i++) {
        progress_report(importer->options->progress, "reading recordings", i,
                        importer->images->len);
        import_image(importer, image_at(importer, (int)i));
    }
    if (!profile_count(importer->profile, threads))
        return fail_empty(importer, recorded, error);
    finish_run(importer);
    if (!catalog_finish(importer->catalog, error))
        return false;
    if (!importer->options->skips_code) {
        g_autofree char *path = g_build_filename(recorded->folder, RUNS_COVERAGE_NAME, NULL);
        g_autoptr(Coverage) coverage = coverage_read(path);
        code_import(importer->profile, importer->catalog, importer->options->snapshot, coverage);
    }
    return true;
}

Profile *import_run(const RecordedRun *run, const struct import_options *options, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Catalog) catalog = catalog_new(profile, &options->whereabouts);
    g_autoptr(GArray) images = g_array_new(FALSE, FALSE, sizeof(struct image));
    g_autoptr(GArray) workers = workers_new();
    g_autoptr(GHashTable) clocks = g_hash_table_new_full(hash_text, g_str_equal, g_free, g_free);
    g_autoptr(GArray) process_clocks = g_array_new(FALSE, TRUE, sizeof(int));
    g_autoptr(Repetitions) repetitions = repetitions_new(profile, run->folder);
    g_autoptr(Regions) regions = regions_new(profile, catalog);
    struct importer importer = {.options = options,
                                .repetitions = repetitions,
                                .regions = regions,
                                .profile = profile,
                                .catalog = catalog,
                                .images = images,
                                .workers = workers,
                                .clocks = clocks,
                                .process_clocks = process_clocks};
    profile_add_run(profile, (struct run){.imported_unix_ns = g_get_real_time() * 1000});
    bool imported = import_images(&importer, run, error);
    g_clear_error(&importer.trouble);
    return imported ? g_steal_pointer(&profile) : NULL;
}
