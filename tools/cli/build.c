#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/folder.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/compile.h"
#include "dwell_recording.h"
#include "toolchain/building.h"
#include "toolchain/invocation.h"
#include "toolchain/launch.h"

/* The letters of the tally. */
enum deed { WITH_HOOKS = 'h', LEFT_OUT = 'o', LINKED = 'l', CHECKED = 'c' };

static char **included, **excluded;

static const GOptionEntry entries[] = {
    {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &included,
     "Give hooks only to sources with this path", "PATTERN"},
    {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &excluded, "Give none to sources with this path",
     "PATTERN"},
    {0},
};

static GStrv parse(const struct command *command, GStrv words)
{
    return command_parse(command, words, true,
                         (const GOptionEntry *[]){entries, compile_entries, NULL});
}

static void note(enum deed deed)
{
    const char *path = g_getenv(BUILDING_TALLY_VARIABLE);
    FILE *tally = path ? fopen(path, "ae") : NULL;
    if (tally) {
        fputc((int)deed, tally);
        fclose(tally);
    }
}

static bool is_chosen(const char *source)
{
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    return (!included || text_matches_path(included, path)) && !text_matches_path(excluded, path);
}

/* Runs in the place of a compiler that the build has started. */
static int stand_in(const struct command *command, const char *const *call)
{
    g_auto(GStrv) words = NULL;
    const char *options = g_getenv(BUILDING_OPTIONS_VARIABLE);
    if (!*call || !options || !g_shell_parse_argv(options, NULL, &words, NULL))
        return command_misused(command, BUILDING_CALL " is for dwell's own use");
    g_strfreev(parse(command, words));
    struct invocation invocation = invocation_read(call + 1);
    if (invocation.is_configure_check)
        note(CHECKED);
    if (invocation.product == PRODUCT_NOTHING || invocation.is_configure_check)
        return compile_plainly(call);
    compile_options.lacks_hooks = invocation.source && !is_chosen(invocation.source);
    if (invocation.source && !invocation.only_preprocesses)
        note(compile_options.lacks_hooks ? LEFT_OUT : WITH_HOOKS);
    if (invocation.product != PRODUCT_OBJECTS)
        note(LINKED);
    return compile_instrumented(call);
}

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
    GStrv environment = launch_append(g_get_environ(), "LD_AUDIT", catcher);
    const char *const settings[][2] = {{BUILDING_TOOL_VARIABLE, installation->executable},
                                       {BUILDING_OPTIONS_VARIABLE, options->str},
                                       {BUILDING_TALLY_VARIABLE, tally},
                                       {"CCACHE_DISABLE", "1"}};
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
    if (counts[WITH_HOOKS])
        command_say(
            "%d compilation%s with hooks, %d left out, %d link%s; next, 'dwell run PROGRAM'",
            counts[WITH_HOOKS], text_plural(counts[WITH_HOOKS]), counts[LEFT_OUT], counts[LINKED],
            text_plural(counts[LINKED]));
    else if (counts[LEFT_OUT])
        command_say(
            "no source got hooks, as --include and --exclude left out all %d; a pattern must match "
            "the whole path from some folder on, as 'src/*' does",
            counts[LEFT_OUT]);
    else if (counts[CHECKED] && !counts[LINKED])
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
    if (g_strcmp0(words[1], BUILDING_CALL) == 0)
        return stand_in(command, (const char *const *)words + 2);
    g_auto(GStrv) operands = parse(command, words);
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
