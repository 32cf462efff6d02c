#include <stdlib.h>

#include "cli/reading.h"

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false,
                      (const GOptionEntry *[]){reading_file_entries, reading_format_entries, NULL});
    if (g_strv_length(operands) != 1)
        return command_misused(command, "give one query, in quotes");
    g_autoptr(GError) error = NULL;
    const char *path = reading_database(&error);
    FILE *out = path ? output_open(reading.output, &error) : NULL;
    if (!out || !store_query(path, *operands, out, reading.format, &error) ||
        !output_close(out, reading.output, &error))
        return command_fail(error);
    return EXIT_SUCCESS;
}

const struct command sql_command = {
    .name = "sql",
    .operands = "QUERY",
    .summary = "Query the database",
    .details =
        "The views are flat, arcs, stacks, lines, branches, sources, timeline, waits, threads,\n"
        "processes, regions, imbalance, run and notes; the manual has more.\n\n"
        "  dwell sql 'PRAGMA table_info(flat)'\n"
        "  dwell sql 'SELECT name, calls, self_ns FROM flat ORDER BY self_ns DESC LIMIT 5'\n"
        "  dwell sql \"SELECT path, total_ns FROM stacks WHERE name = 'solve'\"\n",
    .run = run,
};
