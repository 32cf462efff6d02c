#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/folder.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/compile.h"
#include "dwell_recording.h"
#include "toolchain/building.h"
#include "toolchain/launch.h"

/* ccache would hand out objects without hooks, and keep those with hooks for plain builds. What the
 * build runs for its own ends records into the scratch folder. */
static GStrv prepare_environment(GStrv words, guint count, const char *scratch, const char *tally,
                                 GError **error)
{
    g_autoptr(Installation) installation = installation_find(error);
    if (!installation)
        return NULL;
    g_autofree char *catcher = g_build_filename(installation->helpers, BUILDING_CATCHER, NULL);
    g_autoptr(GString) options = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *quoted = g_shell_quote(words[i]);
        g_string_append_printf(options, "%s ", quoted);
    }
    g_autofree char *stand_in = g_build_filename(installation->helpers, BUILDING_STAND_IN, NULL),
                    *start = g_get_current_dir();
    GStrv environment = g_get_environ();
    if (!g_getenv(BUILDING_TOOL_VARIABLE))
        environment = launch_append(environment, "LD_AUDIT", catcher);
    const char *const settings[][2] = {{BUILDING_TOOL_VARIABLE, stand_in},
                                       {BUILDING_START_VARIABLE, start},
                                       {BUILDING_OPTIONS_VARIABLE, options->str},
                                       {BUILDING_TALLY_VARIABLE, tally},
                                       {"CCACHE_DISABLE", "1"},
                                       {"DISTCC_HOSTS", "localhost"},
                                       {"ICECC", "no"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return g_environ_setenv(environment, DWELL_OUTPUT_VARIABLE, scratch, FALSE);
}

static void summarise(const char *tally)
{
    g_autofree char *deeds = NULL;
    int counts[UCHAR_MAX + 1] = {0};
    for (const char *deed = g_file_get_contents(tally, &deeds, NULL, NULL) ? deeds : ""; *deed;
         deed++)
        counts[(guchar)*deed]++;
    if (counts[BUILDING_WITH_HOOKS])
        command_say(
            "%d compilation%s with hooks, %d left out, %d link%s; next, 'dwell run PROGRAM'",
            counts[BUILDING_WITH_HOOKS], text_plural(counts[BUILDING_WITH_HOOKS]),
            counts[BUILDING_LEFT_OUT], counts[BUILDING_LINKED],
            text_plural(counts[BUILDING_LINKED]));
    else if (counts[BUILDING_LEFT_OUT])
        command_say("no source got hooks: all %d were left out, by --include or --exclude, or as "
                    "they are for another processor",
                    counts[BUILDING_LEFT_OUT]);
    else if (counts[BUILDING_CHECKED] && !counts[BUILDING_LINKED])
        command_say(
            "only configure checks were compiled; now build, as with 'dwell build -- make'");
    else
        command_say(
            "nothing was compiled, so nothing got hooks; if the tree was up to date, clean it "
            "first, as with 'make clean'");
}

static int build(GStrv words, GStrv operands, const char *scratch)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *tally = g_build_filename(scratch, "tally", NULL);
    g_auto(GStrv) environment = prepare_environment(
        words, g_strv_length(words) - g_strv_length(operands), scratch, tally, &error);
    if (!environment)
        return command_fail(error);
    struct launch launch = launch_program(operands, environment);
    if (launch.exec_errno) {
        command_say("cannot run %s: %s", *operands, g_strerror(launch.exec_errno));
        return EXIT_FAILURE;
    }
    if (!launch.wait_status)
        summarise(tally);
    return WIFSIGNALED(launch.wait_status) ? -WTERMSIG(launch.wait_status)
                                           : WEXITSTATUS(launch.wait_status);
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, true,
                      (const GOptionEntry *[]){compile_source_entries, compile_entries, NULL});
    if (!*operands)
        return command_misused(command,
                               "name the command that builds, as in 'dwell build -- make'");
    if (compile_options.runtime && !g_path_is_absolute(compile_options.runtime))
        return command_misused(command, "a build changes folders, so give --runtime a path from /");
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = g_dir_make_tmp("dwell-build-XXXXXX", &error);
    if (!scratch)
        return command_fail(error);
    int status = build(words, operands, scratch);
    folder_remove(scratch);
    if (status < 0)
        launch_raise(-status);
    return status;
}

const struct command build_command = {
    .name = "build",
    .operands = "-- COMMAND...",
    .summary = "Run a whole build, adding hooks and the runtime",
    .details = "No build file has to change. Only what is compiled gets hooks, so start from a "
               "clean tree.\n\n"
               "  make clean && dwell build -- make -j8\n"
               "  dwell build --exclude 'third_party/*' -- cmake --build build --clean-first\n",
    .run = run,
};
