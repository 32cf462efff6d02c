#include "import/capture/runs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "import/capture/launch_record.h"
#include "import/capture/recording.h"

#define HOW_TO_RECORD "build the program with 'dwell compile', and run it"

const char *runs_default_folder(void)
{
    const char *folder = g_getenv(DWELL_OUTPUT_VARIABLE);
    return folder && *folder ? folder : DWELL_DEFAULT_FOLDER;
}

static void clear_file(gpointer file)
{
    g_free(((struct run_file *)file)->path);
}

static int compare_files(gconstpointer a, gconstpointer b)
{
    const struct run_file *first = a, *second = b;
    if (first->start_unix_ns != second->start_unix_ns)
        return first->start_unix_ns < second->start_unix_ns ? -1 : 1;
    return strcmp(first->path, second->path);
}

static struct run_file *file_at(const RecordedRun *run, guint index)
{
    return &g_array_index(run->files, struct run_file, index);
}

static RecordedRun *new_run(const char *folder)
{
    RecordedRun *run = g_new0(RecordedRun, 1);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    run->name = g_path_get_basename(absolute);
    run->folder = g_strdup(folder);
    run->files = g_array_new(FALSE, FALSE, sizeof(struct run_file));
    g_array_set_clear_func(run->files, clear_file);
    return run;
}

void runs_free(RecordedRun *run)
{
    g_free(run->name);
    g_free(run->folder);
    g_array_unref(run->files);
    g_free(run);
}

static void add_file(RecordedRun *run, const char *path)
{
    struct dwell_header header;
    bool is_valid = recording_peek(path, &header, NULL) == RECORDING_VALID;
    struct run_file file = {g_strdup(path), is_valid ? header.start_unix_ns : G_MAXUINT64};
    g_array_append_val(run->files, file);
}

/* Paths of the entries of a folder whose names fit a pattern. */
static GPtrArray *list_folder(const char *folder, const char *pattern)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    /* Archivers leave companions such as ._1-1.dwell. */
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (*name != '.' && g_pattern_match_simple(pattern, name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

/* Null if the folder has no recording. */
static RecordedRun *read_run(const char *folder)
{
    g_autoptr(GPtrArray) paths = list_folder(folder, "*" DWELL_RECORDING_SUFFIX);
    if (!paths->len)
        return NULL;
    RecordedRun *run = new_run(folder);
    for (guint i = 0; i < paths->len; i++)
        add_file(run, paths->pdata[i]);
    g_array_sort(run->files, compare_files);
    return run;
}

/* An unreadable run is dated by its file, so that an older one is not reported in its place. */
guint64 runs_start_unix_ns(const RecordedRun *run)
{
    const struct run_file *first = file_at(run, 0);
    GStatBuf status;
    if (first->start_unix_ns != G_MAXUINT64)
        return first->start_unix_ns;
    if (g_stat(first->path, &status) != 0)
        return 0;
    return (guint64)file_modified_ns(&status);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    guint64 first = runs_start_unix_ns(*(RecordedRun *const *)a);
    guint64 second = runs_start_unix_ns(*(RecordedRun *const *)b);
    return (first < second) - (first > second);
}

GPtrArray *runs_list(const char *folder)
{
    g_autoptr(GPtrArray) paths = list_folder(folder, DWELL_RUN_PREFIX "*");
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)runs_free);
    for (guint i = 0; i < paths->len; i++) {
        RecordedRun *run = read_run(paths->pdata[i]);
        if (run)
            g_ptr_array_add(runs, run);
    }
    g_ptr_array_sort(runs, newest_first);
    return runs;
}

RecordedRun *runs_find(const char *path, GError **error)
{
    if (g_access(path, R_OK) != 0) {
        if (errno == ENOENT)
            error_set(error, "%s does not exist; " HOW_TO_RECORD, path);
        else
            error_set(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *folder = g_path_get_dirname(path);
        RecordedRun *single = new_run(folder);
        add_file(single, path);
        return single;
    }
    RecordedRun *run = read_run(path);
    if (run)
        return run;
    g_autoptr(GPtrArray) runs = runs_list(path);
    if (!runs->len) {
        error_set(error, "%s holds no recording; " HOW_TO_RECORD, path);
        return NULL;
    }
    run = g_ptr_array_steal_index(runs, 0);
    run->older_runs = runs->len;
    return run;
}

/* The same for every copy of a file. */
static char *identity_of(const struct run_file *file)
{
    g_autofree char *name = g_path_get_basename(file->path);
    return g_strdup_printf("%" G_GUINT64_FORMAT " %s", file->start_unix_ns, name);
}

bool runs_join(RecordedRun *run, RecordedRun *more, GError **error)
{
    if (strcmp(run->name, more->name) != 0)
        return fail(
            error,
            "%s and %s are separate runs, and a database holds one; import each with its own -o",
            run->folder, more->folder);
    g_autoptr(GHashTable) known = hash_text_table_new();
    for (guint i = 0; i < run->files->len; i++)
        g_hash_table_add(known, identity_of(file_at(run, i)));
    for (guint i = 0; i < more->files->len; i++) {
        struct run_file *file = file_at(more, i);
        if (g_hash_table_add(known, identity_of(file))) {
            g_array_append_val(run->files, *file);
            file->path = NULL;
        }
    }
    g_array_sort(run->files, compare_files);
    run->older_runs = MAX(run->older_runs, more->older_runs);
    return true;
}

static bool is_live(const RecordedRun *run)
{
    for (guint i = 0; i < run->files->len; i++)
        if (recording_is_live(file_at(run, i)->path))
            return true;
    return false;
}

void runs_prune(const char *folder, guint kept)
{
    g_autoptr(GPtrArray) runs = runs_list(folder);
    guint seen = 0;
    for (guint i = 0; i < runs->len; i++) {
        const RecordedRun *run = runs->pdata[i];
        g_autofree char *launch = launch_record_path(run->folder, 0);
        if (g_file_test(run->folder, G_FILE_TEST_IS_SYMLINK) ||
            !g_file_test(launch, G_FILE_TEST_EXISTS) || is_live(run) || ++seen <= kept)
            continue;
        for (guint j = 0; j < run->files->len; j++)
            g_unlink(file_at(run, j)->path);
        g_autofree char *coverage = g_build_filename(run->folder, RUNS_COVERAGE_NAME, NULL);
        g_unlink(coverage);
        g_autoptr(GPtrArray) launches = list_folder(run->folder, "*" LAUNCH_RECORD_NAME);
        for (guint j = 0; j < launches->len; j++)
            g_unlink(launches->pdata[j]);
        g_rmdir(run->folder);
    }
}
