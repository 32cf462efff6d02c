#include "cli/database.h"

#include <string.h>
#include <unistd.h>

#include "analysis/totals.h"
#include "base/text.h"
#include "cli/command.h"
#include "import/import.h"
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

static Profile *import_and_write(const RecordedRun *run, const char *path,
                                 struct whereabouts whereabouts, struct progress *progress,
                                 GError **error)
{
    g_autoptr(Profile) profile = import_run(
        run, &(struct import_options){.whereabouts = whereabouts, .progress = progress}, error);
    if (!profile)
        return NULL;
    totals_compute(profile);
    return store_write(path, profile, progress, error) ? g_steal_pointer(&profile) : NULL;
}

Profile *database_import(const RecordedRun *run, const char *path, const struct whereabouts *given,
                         GError **error)
{
    if (!store_check_destination(path, error))
        return NULL;
    /* A project that has been moved has its binaries here, or beside its dwell.out. */
    g_autofree char *beside = g_build_filename(run->folder, "..", "..", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    struct whereabouts whereabouts = given ? *given : (struct whereabouts){0};
    for (char **search = whereabouts.search; search && *search; search++)
        g_strv_builder_add(builder, *search);
    g_strv_builder_add(builder, ".");
    g_strv_builder_add(builder, beside);
    g_auto(GStrv) folders = g_strv_builder_end(builder);

    whereabouts.search = folders;

    struct meter meter = {.progress.show = draw, .next_us = g_get_monotonic_time() + QUIET_US};
    Profile *profile = import_and_write(run, path, whereabouts,
                                        isatty(STDERR_FILENO) ? &meter.progress : NULL, error);
    if (meter.is_drawn)
        fputs("\r\033[K", stderr);
    return profile;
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
    g_autofree char *name = text_printable(newest->name);
    if (strcmp(stored->name, name) == 0)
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
                    "runtime; start it "
                    "with 'dwell run', or link it with $(pkg-config --libs dwell)",
                    folder);
    } else if (!newest) {
        return fail(error,
                    "there is no " DEFAULT_DATABASE
                    ", and no recording in %s; build the program with "
                    "'dwell compile', and run it here",
                    folder);
    }
    database_mention_older_runs(newest);
    g_autoptr(Profile) imported = database_import(newest, DEFAULT_DATABASE, NULL, error);
    return imported;
}
