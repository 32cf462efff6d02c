#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void command_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    fprintf(stderr, "dwell: %s\n", printable);
}

int command_fail(const GError *error)
{
    command_say("%s", error->message);
    return EXIT_FAILURE;
}

int command_misused(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    command_say("%s; see 'dwell %s --help'", message, command->name);
    return EXIT_USAGE;
}

GStrv command_parse(const struct command *command, GStrv words, bool stops_early,
                    const GOptionEntry *const *lists)
{
    g_autofree char *program = g_strconcat("dwell ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    g_option_context_set_strict_posix(context, stops_early);
    for (; *lists; lists++)
        g_option_context_add_main_entries(context, *lists, NULL);
    g_auto(GStrv) left = g_strdupv(words);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &left, &error))
        exit(command_misused(command, "%s", error->message));
    return g_strdupv(left + 1 + (g_strcmp0(left[1], "--") == 0));
}
