#include "import/import.h"

#include <string.h>
#include <sys/wait.h>

#include "base/text.h"
#include "import/capture/launch_record.h"
#include "import/thread.h"

/* A recording that is worth reading. */
struct image {
    const char *path;
    struct dwell_header header;
    int parent;
    int successor; /* the next with its process number */
    bool is_live;
};

struct importer {
    Profile *profile;
    Catalog *catalog;
    GArray *images;
    struct launch_record launch;
    bool was_launched;
};

static struct image *image_at(const struct importer *importer, int index)
{
    return &g_array_index(importer->images, struct image, index);
}

static char *identity_of(const struct dwell_header *header, uint32_t pid)
{
    return g_strdup_printf("%u %.*s", pid, (int)sizeof header->host, header->host);
}

/* An image that came by exec counts as the child of the one that it replaced. */
static void add_image(struct importer *importer, GHashTable *latest, struct image image)
{
    int index = (int)importer->images->len;
    char *own = identity_of(&image.header, image.header.pid);
    g_autofree char *parent = identity_of(&image.header, image.header.parent_pid);
    int previous = GPOINTER_TO_INT(g_hash_table_lookup(latest, own)) - 1;
    image.parent = GPOINTER_TO_INT(g_hash_table_lookup(latest, parent)) - 1;
    if (previous != NONE && !image_at(importer, previous)->header.exit_ns &&
        image_at(importer, previous)->header.parent_pid == image.header.parent_pid) {
        image.parent = previous;
        image_at(importer, previous)->successor = index;
    }
    g_hash_table_insert(latest, own, GINT_TO_POINTER(index + 1));
    g_array_append_val(importer->images, image);
}

static bool list_images(struct importer *importer, const RecordedRun *run, GError **error)
{
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->files->len; i++) {
        struct image image = {.path = g_array_index(run->files, struct run_file, i).path,
                              .successor = NONE};
        image.is_live = recording_is_live(image.path);
        g_autoptr(GError) trouble = NULL;
        enum recording_state state = recording_peek(image.path, &image.header, &trouble);
        if (state == RECORDING_VALID)
            add_image(importer, latest, image);
        else if (state == RECORDING_BAD || !importer->images->len)
            return fail(error, "%s", trouble->message);
        else if (!image.is_live)
            profile_remark(importer->profile, "A process is missing: %s.", trouble->message);
    }
    return true;
}

static const char *command_of(Profile *profile, const struct dwell_header *header)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    size_t size = sizeof header->command;
    while (size && !header->command[size - 1])
        size--;
    for (size_t start = 0; start < size; start += strlen(words->pdata[words->len - 1]) + 1)
        g_ptr_array_add(words, g_strndup(header->command + start, size - start));
    g_ptr_array_add(words, NULL);
    g_autofree char *line = text_command_line((const char *const *)words->pdata);
    return profile_keep(profile, line);
}

static bool is_launched_image(const struct importer *importer, const struct image *image)
{
    return importer->was_launched && image->header.pid == importer->launch.pid &&
           image->successor == NONE;
}

/* On the recording's clock; zero if nobody saw it. */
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
    return is_launched_image(importer, image) ? (uint64_t)importer->launch.end_ns : 0;
}

static void note_losses(Profile *profile, const struct dwell_header *header)
{
    static const struct {
        enum dwell_loss loss;
        const char *text;
    } losses[] = {
        {DWELL_LOSS_DISK,
         "The recording could not grow, so the contexts, threads and samples that came later are "
         "missing, with their calls and time. Set " DWELL_OUTPUT_VARIABLE
         " to a folder with room."},
        {DWELL_LOSS_MEMORY, "The program ran out of memory, and some calls were not recorded."},
        {DWELL_LOSS_SAMPLES,
         "Some threads could not get a timer, so the times of their short functions are estimates. "
         "Raise 'ulimit -i'."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++)
        if (header->losses & losses[i].loss)
            profile_remark(profile, "%s", losses[i].text);
}

static int add_process(const struct importer *importer, const struct image *image)
{
    Profile *profile = importer->profile;
    const struct dwell_header *header = &image->header;
    g_autofree char *host = g_strndup(header->host, sizeof header->host);
    int status = (int)importer->launch.wait_status;
    bool has_status = is_launched_image(importer, image);
    return profile_add_process(
        profile, (struct process){
                     .parent = image->parent,
                     .host = profile_keep(profile, host),
                     .pid = header->pid,
                     .command = command_of(profile, header),
                     .clock = header->clock == DWELL_CLOCK_TSC ? "tsc" : "monotonic",
                     .exit_code = has_status && WIFEXITED(status) ? WEXITSTATUS(status) : UNKNOWN,
                     .signal = has_status && WIFSIGNALED(status) ? WTERMSIG(status) : UNKNOWN});
}

static bool import_image(struct importer *importer, const struct image *image, GError **error)
{
    g_autoptr(Recording) recording = recording_read(image->path, error);
    if (!recording)
        return false;
    const struct dwell_header *header = recording->header;
    struct run *run = profile_run(importer->profile, 0);
    struct thread_setting setting = {.header = header,
                                     .process = add_process(importer, image),
                                     .offset_ns = (int64_t)header->start_unix_ns -
                                                  run->started_unix_ns - (int64_t)header->start_ns,
                                     .end_ns = end_of(importer, image)};
    catalog_use(importer->catalog, recording);
    for (guint i = 0; i < recording->threads->len; i++)
        thread_import(importer->profile, importer->catalog,
                      &g_array_index(recording->threads, struct recorded_thread, i), &setting);
    note_losses(importer->profile, header);
    run->finished &= !image->is_live;
    return true;
}

static void describe_run(const struct importer *importer, const RecordedRun *recorded)
{
    Profile *profile = importer->profile;
    const struct dwell_header *first = &image_at(importer, 0)->header;
    struct run *run = profile_run(profile, 0);
    run->name = profile_keep(profile, recorded->name);
    run->command = importer->was_launched ? profile_keep(profile, importer->launch.command)
                                          : command_of(profile, first);
    run->started_unix_ns = (int64_t)first->start_unix_ns;
    run->finished = true;
    run->recordings = recorded->files->len;
    run->counter_hz = (int64_t)first->counter_hz;
    const struct launch_record *launch = &importer->launch;
    run->wall_ns = MAX(launch->end_ns - launch->start_ns, 0);
    run->user_ns = importer->was_launched ? launch->user_ns : UNKNOWN;
    run->system_ns = importer->was_launched ? launch->system_ns : UNKNOWN;
    run->peak_bytes = importer->was_launched ? launch->peak_bytes : UNKNOWN;
    run->major_faults = importer->was_launched ? launch->major_faults : UNKNOWN;
    run->minor_faults = importer->was_launched ? launch->minor_faults : UNKNOWN;
}

static bool import_images(struct importer *importer, const RecordedRun *recorded,
                          struct progress *progress, GError **error)
{
    if (!list_images(importer, recorded, error))
        return false;
    describe_run(importer, recorded);
    for (guint i = 0; i < importer->images->len; i++) {
        progress_report(progress, "reading recordings", i, importer->images->len);
        if (!import_image(importer, image_at(importer, (int)i), error))
            return false;
    }
    Profile *profile = importer->profile;
    struct run *run = profile_run(profile, 0);
    for (int i = 0; i < profile_count(profile, threads); i++)
        run->wall_ns = MAX(run->wall_ns, profile_thread(profile, i)->end_ns);
    if (!run->finished)
        profile_remark(profile, "The run had not finished; this is its profile so far.");
    if (!profile_count(profile, threads))
        return fail(
            error,
            "%s holds no calls: its process stopped before it made any; run the program again",
            recorded->folder);
    return catalog_finish(importer->catalog, error);
}

Profile *import_run(const RecordedRun *run, const char *const *search, struct progress *progress,
                    GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Catalog) catalog = catalog_new(profile, search);
    g_autoptr(GArray) images = g_array_new(FALSE, FALSE, sizeof(struct image));
    struct importer importer = {.profile = profile, .catalog = catalog, .images = images};
    profile_add_run(profile, (struct run){.imported_unix_ns = g_get_real_time() * 1000});
    importer.was_launched = launch_record_read(run->folder, &importer.launch);
    if (!importer.was_launched)
        importer.launch = (struct launch_record){0};
    bool imported = import_images(&importer, run, progress, error);
    g_free(importer.launch.command);
    return imported ? g_steal_pointer(&profile) : NULL;
}
