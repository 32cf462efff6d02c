/* What all commands share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/error.h"

enum { EXIT_USAGE = 2 };

struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details;
    /* `words` are the arguments, with the command's name first. Returns the exit status. */
    int (*run)(const struct command *command, GStrv words);
};

extern const struct command annotate_command, build_command, compile_command, diff_command,
    doctor_command, export_command, gprof_command, html_command, imbalance_command, import_command,
    regions_command, report_command, run_command, sql_command, tasks_command, top_command,
    tree_command;

/* Reads the options, and returns the operands. With `stops_early`, options end at the
 * first operand. Each list of entries is ended by an empty one, and the lists by null. Complains
 * and exits if the options are wrong. */
GStrv command_parse(const struct command *command, GStrv words, bool stops_early,
                    const GOptionEntry *const *lists);

/* Writes one line to standard error. */
G_GNUC_PRINTF(1, 2) void command_say(const char *format, ...);

/* These say what went wrong, and return the exit status. */
int command_fail(const GError *error);
G_GNUC_PRINTF(2, 3) int command_misused(const struct command *command, const char *format, ...);

#endif
