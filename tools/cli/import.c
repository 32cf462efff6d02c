#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/database.h"
#include "import/symbols/binary.h"

static char *output;
static struct whereabouts whereabouts;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write this database, not " DEFAULT_DATABASE,
     "DB"},
    {"search", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &whereabouts.search,
     "Look here for binaries and sources that have moved", "FOLDER"},
    {"sysroot", 0, 0, G_OPTION_ARG_FILENAME, &whereabouts.sysroot,
     "Look here for the files of the machine that it ran on", "FOLDER"},
    {"map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &whereabouts.maps,
     "Binaries and sources under OLD are now under NEW", "OLD=NEW"},
    {0},
};

static RecordedRun *find_run(GStrv paths, GError **error)
{
    g_autoptr(RecordedRun) run = runs_find(*paths ? *paths++ : runs_default_folder(), error);
    for (; run && *paths; paths++) {
        g_autoptr(RecordedRun) more = runs_find(*paths, error);
        if (!more || !runs_join(run, more, error))
            return NULL;
    }
    return g_steal_pointer(&run);
}

static Profile *import(GStrv paths, GError **error)
{
    const char *database = output ? output : DEFAULT_DATABASE;
    struct import_options options = {.whereabouts = whereabouts};
    g_autoptr(Binary) program = *paths ? binary_open(*paths, NULL) : NULL;
    if (program || (*paths && g_str_has_prefix(*paths, "gmon.")))
        return database_import_gmon((const char *const *)paths, database, options, error);
    g_autoptr(RecordedRun) recorded = find_run(paths, error);
    Profile *profile = recorded ? database_import(recorded, database, options, error) : NULL;
    if (profile)
        database_mention_older_runs(recorded);
    return profile;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) paths =
        command_parse(command, words, false, (const GOptionEntry *[]){entries, NULL});
    for (char **map = whereabouts.maps; map && *map; map++)
        if (!strchr(*map, '='))
            return command_misused(command, "--map takes OLD=NEW, not %s", *map);
    if (whereabouts.sysroot && !g_file_test(whereabouts.sysroot, G_FILE_TEST_IS_DIR))
        return command_misused(command, "--sysroot takes a folder, and %s is none",
                               whereabouts.sysroot);
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = import(paths, &error);
    if (!profile)
        return command_fail(error);
    for (int i = 0; i < profile_count(profile, notes); i++)
        command_say("%s", profile_note(profile, i)->text);
    return EXIT_SUCCESS;
}

const struct command import_command = {
    .name = "import",
    .operands = "[FOLDER... | PROGRAM GMON.OUT...]",
    .summary = "Turn a run's recordings, or a gmon.out, into a database",
    .details =
        "FOLDER is one run, or a folder of runs, of which the newest is taken. The default is\n"
        "$" DWELL_OUTPUT_VARIABLE ", or " DWELL_DEFAULT_FOLDER
        ". Several folders must be parts of one run.\n\n"
        "  dwell import -o before.db dwell.out/run-20270102-101500-Xq3kZb\n"
        "  dwell import -o old.db ./prog gmon.out\n",
    .run = run,
};
