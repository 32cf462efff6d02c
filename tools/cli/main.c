#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "config.h"

static const struct command *const commands[] = {
    &compile_command,  &run_command,   &import_command, &report_command,    &tree_command,
    &annotate_command, &tasks_command, &top_command,    &imbalance_command, &regions_command,
    &diff_command,     &html_command,  &sql_command,    &export_command,    &gprof_command,
};

static void write_usage(FILE *out)
{
    fputs("Usage: dwell COMMAND [ARGUMENTS]\n\n"
          "Shows where a C, C++ or Fortran program spends its time.\n\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nTo start:\n"
          "  dwell compile gcc -O2 prog.c -o prog\n"
          "  dwell run ./prog\n"
          "  dwell report\n\n"
          "'dwell COMMAND --help' lists a command's options.\n",
          out);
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
    command_say("there is no command '%s'; 'dwell --help' lists them", argv[1]);
    return EXIT_USAGE;
}
