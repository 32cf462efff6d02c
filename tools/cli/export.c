#include <string.h>
#include <unistd.h>

#include "base/units.h"
#include "cli/present.h"
#include "export/gmon.h"

static char *format;

static const GOptionEntry entries[] = {
    {"format", 0, 0, G_OPTION_ARG_STRING, &format, "gmon", "FORMAT"},
    {0},
};

static bool write_gmon(struct page *page, const struct view *view, GError **error)
{
    const struct module *program = export_gmon_program(view->profile, view->chosen, error);
    g_autoptr(Gmon) gmon = program ? gmon_new(program->word_size, program->is_big_endian) : NULL;
    int64_t left_out_ns = 0;
    if (!gmon || !export_gmon_add(gmon, view->profile, program, &left_out_ns, error))
        return false;
    gmon_write(gmon, page->out);
    if (totals_percent(left_out_ns, page->overall.leading_ns) >= 1)
        command_say("a gmon.out holds only the code of %s, so %s (%.0f%%) is left out",
                    program->name, units_time((double)left_out_ns).text,
                    totals_percent(left_out_ns, page->overall.leading_ns));
    return true;
}

static const struct exporter {
    const char *format;
    bool is_binary;
    struct presenter presenter;
} exporters[] = {
    {"gmon", true, {.depth = STORE_LINES, .present = write_gmon}},
};

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands =
        command_parse(command, words, false,
                      (const GOptionEntry *[]){reading_file_entries, entries, reading_task_entries,
                                               reading_hiding_entries, NULL});
    for (size_t i = 0; format && i < G_N_ELEMENTS(exporters); i++) {
        if (strcmp(format, exporters[i].format) != 0)
            continue;
        if (exporters[i].is_binary && !reading.output && isatty(STDOUT_FILENO))
            return command_misused(command, "that format is not text, so name a file with -o");
        return present_database(command, operands, &exporters[i].presenter);
    }
    return command_misused(command, "--format takes one of: %s", entries->description);
}

const struct command export_command = {
    .name = "export",
    .summary = "Write the profile in another tool's format",
    .details = "gmon is for GNU gprof, and holds the executable that made the most calls.\n\n"
               "  dwell export --format gmon -o gmon.out && gprof ./prog gmon.out\n",
    .run = run,
};
