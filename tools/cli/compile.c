#include "cli/compile.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"

struct compile_options compile_options;
char **compile_included, **compile_excluded;
static gboolean only_prints;

const GOptionEntry compile_entries[] = {
    {"all-calls", 0, 0, G_OPTION_ARG_NONE, &compile_options.all_calls,
     "Count inlined functions too; much slower", NULL},
    {"runtime", 0, 0, G_OPTION_ARG_FILENAME, &compile_options.runtime,
     "Link the runtime in this folder, for another processor", "FOLDER"},
    {"mpi", 0, 0, G_OPTION_ARG_FILENAME, &compile_options.mpi,
     "Watch the MPI of this compiler; or none", "MPICC"},
    {0},
};

const GOptionEntry compile_source_entries[] = {
    {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &compile_included,
     "Give hooks only to sources with this path", "PATTERN"},
    {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &compile_excluded,
     "Give none to sources with this path", "PATTERN"},
    {0},
};

static const GOptionEntry entries[] = {
    {"print", 0, 0, G_OPTION_ARG_NONE, &only_prints,
     "Run nothing, and print the command with a word on each line", NULL},
    {0},
};

int compile_plainly(const char *const *command)
{
    execvp(*command, (char *const *)command);
    command_say("cannot run %s: %s", *command, g_strerror(errno));
    return EXIT_FAILURE;
}

int compile_instrumented(const char *const *command)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Installation) installation = installation_find(&error);
    g_auto(GStrv) words =
        installation ? compiler_instrument(command, &compile_options, installation, &error) : NULL;
    if (!words)
        return command_fail(error);
    if (!only_prints)
        return compile_plainly((const char *const *)words);
    for (char **word = words; *word; word++)
        puts(*word);
    return EXIT_SUCCESS;
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) original = command_parse(
        command, words, true, (const GOptionEntry *[]){compile_entries, entries, NULL});
    if (!*original)
        return command_misused(command,
                               "name a compiler, as in 'dwell compile gcc -O2 prog.c -o prog'");
    return compile_instrumented((const char *const *)original);
}

const struct command compile_command = {
    .name = "compile",
    .operands = "COMPILER ARGUMENTS...",
    .summary = "Run a compiler, adding hooks and the runtime",
    .details = "Works with gcc, g++, gfortran, clang, clang++, and mpicc and its like. Use it "
               "to\ncompile and to link.\n\n"
               "  dwell compile gcc -O2 prog.c -o prog\n"
               "  make CC='dwell compile gcc'\n",
    .run = run,
};
