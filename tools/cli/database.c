#include "cli/database.h"

#include <string.h>
#include <unistd.h>

#include "analysis/balance.h"
#include "analysis/disparity.h"
#include "analysis/estimate.h"
#include "analysis/lines.h"
#include "analysis/totals.h"
#include "base/text.h"
#include "cli/command.h"
#include "import/gmon_profile.h"
#include "store/store.h"

enum { QUIET_US = 500000, REDRAW_US = 100000 };

struct meter {
    struct progress progress;
    gint64 next_us;
    bool is_drawn;
};

static void draw(struct progress *progress, const char *stage, size_t done, size_t total)
{
    struct meter *meter = (struct meter *)progress;
    if (g_get_monotonic_time() < meter->next_us)
        return;
    fprintf(stderr, "\rdwell: %s, %.0f%%\033[K", stage,
            totals_percent((int64_t)done, (int64_t)total));
    meter->next_us = g_get_monotonic_time() + REDRAW_US;
    meter->is_drawn = true;
}

static bool complete_and_write(Profile *profile, const char *path, struct progress *progress,
                               GError **error)
{
    totals_compute(profile);
    balance_compute(profile);
    disparity_compute(profile);
    lines_share(profile);
    lines_compute(profile);
    return store_write(path, profile, progress, error);
}

static bool is_of_run(const struct run *stored, const RecordedRun *run)
{
    g_autofree char *name = text_printable(run->name);
    return strcmp(stored->name, name) == 0;
}

/* Sources may have been edited since the run was last imported. */
static Snapshot *earlier_sources(const RecordedRun *run, const char *path)
{
    Snapshot *snapshot = snapshot_new();
    g_autoptr(Profile) stored = store_read(path, STORE_RUN, NULL);
    g_autoptr(Profile) whole = stored && is_of_run(profile_run(stored, 0), run)
                                   ? store_read(path, STORE_WHOLE, NULL)
                                   : NULL;
    if (whole)
        snapshot_add_profile(snapshot, whole);
    return snapshot;
}

Profile *database_import(const RecordedRun *run, const char *path, struct import_options options,
                         GError **error)
{
    if (!store_check_destination(path, error))
        return NULL;
    /* A project that has been moved has its binaries here, or beside its dwell.out. */
    g_autofree char *beside = g_build_filename(run->folder, "..", "..", NULL);
    char *guesses[] = {".", beside, NULL};
    g_autoptr(Snapshot) earlier = options.snapshot ? NULL : earlier_sources(run, path);
    struct meter meter = {.progress.show = draw, .next_us = g_get_monotonic_time() + QUIET_US};
    options.whereabouts.guesses = guesses;
    options.snapshot = earlier ? earlier : options.snapshot;
    options.progress = isatty(STDERR_FILENO) ? &meter.progress : NULL;
    g_autoptr(Profile) profile = import_run(run, &options, error);
    bool is_written = profile && complete_and_write(profile, path, options.progress, error);
    if (meter.is_drawn)
        fputs("\r\033[K", stderr);
    return is_written ? g_steal_pointer(&profile) : NULL;
}

Profile *database_import_gmon(const char *const *operands, const char *path,
                              struct import_options options, GError **error)
{
    g_autoptr(Program) program =
        store_check_destination(path, error) ? program_open(*operands, error) : NULL;
    const char *const usual[] = {"gmon.out", NULL}, *const *files =
                                                        operands[1] ? operands + 1 : usual;
    g_autoptr(Profile) profile =
        program ? gmon_profile_import(program, files, &options, error) : NULL;
    if (profile && !estimate_contexts(profile, error)) {
        g_prefix_error(error, "cannot import %s: ", *files);
        return NULL;
    }
    return profile && complete_and_write(profile, path, NULL, error) ? g_steal_pointer(&profile)
                                                                     : NULL;
}

void database_mention_older_runs(const RecordedRun *run)
{
    if (run->older_runs)
        command_say(
            "taking the newest run, %s; for the %u older one%s beside it, use 'dwell import'",
            run->folder, run->older_runs, text_plural(run->older_runs));
}

/* A run that the user passed over at the last import is not forced on them. */
static bool lacks(const struct run *stored, const RecordedRun *newest)
{
    if (is_of_run(stored, newest))
        return !stored->finished || stored->recordings < newest->files->len;
    return runs_start_unix_ns(newest) > (guint64)stored->imported_unix_ns;
}

bool database_refresh(GError **error)
{
    const char *folder = runs_default_folder();
    g_autoptr(RecordedRun) newest = runs_find(folder, NULL);
    if (g_file_test(DEFAULT_DATABASE, G_FILE_TEST_EXISTS)) {
        g_autoptr(Profile) stored = store_read(DEFAULT_DATABASE, STORE_RUN, error);
        if (!stored)
            return false;
        if (!newest || !lacks(profile_run(stored, 0), newest))
            return true;
    } else if (!newest && g_file_test("gmon.out", G_FILE_TEST_EXISTS)) {
        return fail(error,
                    "there is a gmon.out but no recording in %s, so the program lacks dwell's "
                    "runtime; start it with 'dwell run', link it with $(pkg-config --libs dwell), "
                    "or use 'dwell import PROGRAM gmon.out'",
                    folder);
    } else if (!newest) {
        return fail(error,
                    "there is no " DEFAULT_DATABASE
                    ", and no recording in %s; build the program with "
                    "'dwell compile', and run it here",
                    folder);
    }
    database_mention_older_runs(newest);
    g_autoptr(Profile) imported =
        database_import(newest, DEFAULT_DATABASE, (struct import_options){0}, error);
    return imported;
}

/* The newest that started before `stored`; or null. */
static const RecordedRun *run_before(const GPtrArray *runs, const struct run *stored)
{
    for (guint i = 0; i < runs->len; i++)
        if (runs_start_unix_ns(runs->pdata[i]) < (guint64)stored->started_unix_ns &&
            !is_of_run(stored, runs->pdata[i]))
            return runs->pdata[i];
    return NULL;
}

bool database_refresh_previous(GError **error)
{
    g_autoptr(Profile) last = store_read(DEFAULT_DATABASE, STORE_RUN, error);
    if (!last)
        return false;
    g_autoptr(Profile) previous = store_read(PREVIOUS_DATABASE, STORE_RUN, NULL);
    g_autoptr(GPtrArray) runs = runs_list(runs_default_folder());
    const RecordedRun *before = run_before(runs, profile_run(last, 0));
    if (!before && !previous)
        return fail(error,
                    "there is only one run here; run the program again, or name two databases");
    if (!before || (previous && (is_of_run(profile_run(previous, 0), before) ||
                                 runs_start_unix_ns(before) <
                                     (guint64)profile_run(previous, 0)->started_unix_ns)))
        return true;
    g_autoptr(Profile) imported =
        database_import(before, PREVIOUS_DATABASE, (struct import_options){0}, error);
    if (!imported)
        g_prefix_error(error,
                       "name two databases, as the run before the last cannot be imported: ");
    return imported;
}
