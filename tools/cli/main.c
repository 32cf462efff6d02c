#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/command.h"
#include "config.h"

static const struct command *const commands[] = {
    &build_command,   &compile_command,  &run_command,   &import_command, &report_command,
    &tree_command,    &annotate_command, &tasks_command, &top_command,    &imbalance_command,
    &regions_command, &diff_command,     &html_command,  &sql_command,    &export_command,
    &gprof_command,   &doctor_command,
};

static void write_usage(FILE *out)
{
    fputs("Usage: dwell COMMAND [ARGUMENTS]\n\n"
          "Shows where a C, C++ or Fortran program spends its time.\n\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nTo start:\n"
          "  dwell compile gcc -O2 prog.c -o prog    # or: dwell build -- make\n"
          "  dwell run ./prog\n"
          "  dwell report\n\n"
          "'dwell COMMAND --help' lists a command's options.\n",
          out);
}

static int refuse(const char *word)
{
    const char *nearest = NULL;
    size_t least = 2 + (strlen(word) > 4);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *name = commands[i]->name;
        size_t distance =
            strlen(word) > 2 && g_str_has_prefix(name, word) ? 1 : text_distance(word, name);
        nearest = distance < least ? name : nearest;
        least = MIN(least, distance);
    }
    if (strchr(word, '/'))
        command_say("there is no command '%s'; to profile that, use 'dwell run %s'", word, word);
    else if (nearest)
        command_say("there is no command '%s'; did you mean '%s'? 'dwell --help' lists them", word,
                    nearest);
    else
        command_say("there is no command '%s'; 'dwell --help' lists them", word);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    if (argc < 2) {
        write_usage(stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return commands[i]->run(commands[i], argv + 1);
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        write_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("dwell " DWELL_VERSION);
        return EXIT_SUCCESS;
    }
    return refuse(argv[1]);
}
