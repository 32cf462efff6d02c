#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "toolchain/compiler.h"

static struct compile_options options;

static const GOptionEntry entries[] = {
    {"all-calls", 0, 0, G_OPTION_ARG_NONE, &options.all_calls,
     "Count inlined functions too; much slower", NULL},
    {"runtime", 0, 0, G_OPTION_ARG_FILENAME, &options.runtime,
     "Link the runtime in this folder, for another processor", "FOLDER"},
    {"mpi", 0, 0, G_OPTION_ARG_FILENAME, &options.mpi,
     "Watch the MPI of this compiler in a link without it; or none", "MPICC"},
    {0},
};

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) original =
        command_parse(command, words, true, (const GOptionEntry *[]){entries, NULL});
    if (!*original)
        return command_misused(command,
                               "name a compiler, as in 'dwell compile gcc -O2 prog.c -o prog'");
    g_autoptr(GError) error = NULL;
    g_autoptr(Installation) installation = installation_find(&error);
    g_auto(GStrv) instrumented = installation ? compiler_instrument((const char *const *)original,
                                                                    &options, installation, &error)
                                              : NULL;
    if (!instrumented)
        return command_fail(error);
    execvp(*instrumented, instrumented);
    command_say("cannot run %s: %s", *instrumented, g_strerror(errno));
    return EXIT_FAILURE;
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
