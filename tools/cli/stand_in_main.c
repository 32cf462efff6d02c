/* dwell-stand-in COMPILER ARGUMENTS...: runs in the place of each compiler that `dwell build`
 * catches. It is apart from dwell because it has to start fast. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/compile.h"
#include "toolchain/building.h"
#include "toolchain/invocation.h"

static void note(enum building_deed deed)
{
    const char *path = g_getenv(BUILDING_TALLY_VARIABLE);
    FILE *tally = path ? fopen(path, "ae") : NULL;
    if (tally) {
        fputc((int)deed, tally);
        fclose(tally);
    }
}

/* The folders that a source shares with the start of the build mean nothing to a pattern, unless
 * that starts with a slash or a dot. */
static bool matches(char **patterns, const char *path, const char *start)
{
    const char *own = path;
    for (size_t i = 0; path[i] && (path[i] == start[i] || (!start[i] && path[i] == '/')); i++) {
        own = path[i] == '/' ? path + i + 1 : own;
        if (!start[i])
            break;
    }
    for (; patterns && *patterns; patterns++) {
        bool is_rooted = **patterns == '/' || g_str_has_prefix(*patterns, "./") ||
                         g_str_has_prefix(*patterns, "../");
        g_autofree char *whole =
            is_rooted ? g_canonicalize_filename(*patterns, start) : g_strdup(*patterns);
        g_autofree char *below = g_build_filename(whole, "*", NULL);
        if (text_matches_path((char *[]){whole, below, NULL}, is_rooted ? path : own))
            return true;
    }
    return false;
}

static bool is_chosen(const char *source, const char *start)
{
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    return (!compile_included || matches(compile_included, path, start)) &&
           !matches(compile_excluded, path, start);
}

/* A check may link a library that this build has just made, with hooks. */
static bool misses_runtime(char **call)
{
    g_autofree char *complaints = NULL;
    return g_spawn_sync(NULL, call, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &complaints,
                        NULL, NULL) &&
           g_regex_match_simple("\\bdwell_(own_state|state|inline)_", complaints, G_REGEX_RAW, 0);
}

static int run_check(char **call, const struct invocation *invocation)
{
    note(BUILDING_CHECKED);
    bool names_library = false;
    for (char **word = call + 1; *word; word++)
        names_library |= invocation_is_library(word[-1], *word);
    compile_options.lacks_hooks = true;
    bool links = names_library && invocation->product != PRODUCT_OBJECTS && invocation->source;
    return (links && misses_runtime(call) ? compile_instrumented
                                          : compile_plainly)((const char *const *)call);
}

int main(int argc, char **argv)
{
    const char *options = g_getenv(BUILDING_OPTIONS_VARIABLE),
               *start = g_getenv(BUILDING_START_VARIABLE);
    const char *const *call = (const char *const *)argv + 1;
    g_auto(GStrv) words = NULL;
    if (argc < 2 || !options || !start || !g_shell_parse_argv(options, NULL, &words, NULL)) {
        command_say("dwell-stand-in runs only under 'dwell build'");
        return EXIT_USAGE;
    }
    g_strfreev(
        command_parse(&(struct command){.name = "build"}, words, true,
                      (const GOptionEntry *[]){compile_source_entries, compile_entries, NULL}));
    struct invocation invocation = invocation_read(call + 1);
    if (invocation.product == PRODUCT_NOTHING)
        return compile_plainly(call);
    if (invocation.is_configure_check)
        return run_check(argv + 1, &invocation);
    bool is_foreign = !compile_options.runtime && compiler_is_foreign(*call, &invocation);
    compile_options.lacks_hooks =
        is_foreign || (invocation.source && !is_chosen(invocation.source, start));
    if (invocation.source && !invocation.only_preprocesses)
        note(compile_options.lacks_hooks ? BUILDING_LEFT_OUT : BUILDING_WITH_HOOKS);
    if (invocation.product != PRODUCT_OBJECTS)
        note(BUILDING_LINKED);
    return is_foreign || invocation.names_runtime ? compile_plainly(call)
                                                  : compile_instrumented(call);
}
