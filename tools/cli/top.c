#include <stdlib.h>

#include "analysis/change.h"
#include "analysis/filter.h"
#include "cli/command.h"
#include "import/import.h"
#include "report/report.h"
#include "screen/screen.h"

enum { HEADING_LINES = 6 };

static double delay = 1;

static const GOptionEntry entries[] = {
    {"delay", 'd', 0, G_OPTION_ARG_DOUBLE, &delay, "Seconds between updates", "SECONDS"},
    {0},
};

struct watch {
    RecordedRun *run;
    Profile *latest;
    Profile *previous;
    enum ranking_key key;
    bool is_cumulative;
};

/* Processes may join the run at any time. */
static bool update(struct watch *watch, GError **error)
{
    g_autoptr(RecordedRun) run = runs_find(watch->run->folder, error);
    Profile *profile =
        run ? import_run(run,
                         &(struct import_options){.whereabouts.guesses = (char *[]){".", NULL},
                                                  .skips_timeline = true,
                                                  .skips_code = true},
                         error)
            : NULL;
    if (!profile)
        return false;
    g_clear_pointer(&watch->previous, profile_free);
    watch->previous = watch->latest;
    watch->latest = profile;
    totals_compute(profile);
    return true;
}

static void draw(const struct watch *watch)
{
    const struct run *run = profile_run(watch->latest, 0);
    bool shows_change = watch->previous && !watch->is_cumulative && !run->finished;
    g_autoptr(Profile) shown = change_between(shows_change ? watch->previous : NULL, watch->latest);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "%s: %s, by %s; %s\n", run->finished ? "finished" : "running",
            shows_change ? "since the last update" : "the whole run", ranking_key_names[watch->key],
            run->command);
    fputs("Keys: s self, t total, c calls, w wait, a whole run or latest, q quit\n", out);
    struct page page = page_open(out, TABLE_TEXT, shown, false);
    report_sums(&page);
    fputc('\n', out);
    g_autofree bool *chosen = filter_choose(shown, &(struct patterns){0});
    g_autoptr(GArray) hottest =
        ranking_of(shown, chosen, watch->key, (guint)MAX(screen_height() - HEADING_LINES, 1));
    report_flat(&page, hottest);
    page_close(&page);
    fclose(out);
    screen_show(text);
    free(text);
}

static void take_key(struct watch *watch, int key)
{
    watch->is_cumulative ^= key == 'a';
    for (int i = 0; i < RANK_NAME; i++)
        if (key == *ranking_key_names[i])
            watch->key = (enum ranking_key)i;
}

static void watch_run(struct watch *watch)
{
    gint64 due_us = 0;
    for (int key = 0; key != 'q';) {
        if (g_get_monotonic_time() >= due_us) {
            /* A process that is just starting can make one update fail. */
            if (due_us && !profile_run(watch->latest, 0)->finished)
                update(watch, NULL);
            due_us = g_get_monotonic_time() + (gint64)(delay * G_USEC_PER_SEC);
        }
        draw(watch);
        key = screen_await_key((int)(MAX(due_us - g_get_monotonic_time(), 0) / 1000) + 1);
        take_key(watch, key);
    }
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false, (const GOptionEntry *[]){entries, NULL});
    if (g_strv_length(operands) > 1 || !(delay >= 0.01 && delay <= 3600))
        return command_misused(command,
                               "name at most one folder, and a delay from 0.01 to 3600 seconds");
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordedRun) recorded =
        runs_find(*operands ? *operands : runs_default_folder(), &error);
    struct watch watch = {.run = recorded};
    bool is_open = recorded && update(&watch, &error) && screen_open(&error);
    if (is_open) {
        watch_run(&watch);
        screen_close();
    }
    g_clear_pointer(&watch.latest, profile_free);
    g_clear_pointer(&watch.previous, profile_free);
    return is_open ? EXIT_SUCCESS : command_fail(error);
}

const struct command top_command = {
    .name = "top",
    .operands = "[FOLDER]",
    .summary = "Watch a running program's hottest functions",
    .details = "FOLDER is a run, or a folder of runs, of which the newest is taken.\n\n"
               "  ./server & dwell top\n",
    .run = run,
};
