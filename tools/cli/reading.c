#include "cli/reading.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/database.h"

struct reading_options reading;

/* The index of `value` among `names`, or -1. */
static int choose(const char *option, const char *value, const char *const *names, GError **error)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], value) == 0)
            return i;
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes one of %s, not '%s'",
                option, list, value);
    return -1;
}

static gboolean set_format(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                           GError **error)
{
    int index = choose(
        option, value,
        (const char *[]){[TABLE_TEXT] = "text", [TABLE_CSV] = "csv", [TABLE_JSON] = "json", NULL},
        error);
    reading.format = (enum table_format)MAX(index, 0);
    return index >= 0;
}

static gboolean set_key(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                        GError **error)
{
    int index = choose(option, value, ranking_key_names, error);
    reading.key = (enum ranking_key)MAX(index, 0);
    reading.has_key = true;
    return index >= 0;
}

/* Patterns are taken as file names are: as the bytes that were typed, in any locale. */
#define PATTERNS G_OPTION_ARG_FILENAME_ARRAY

const GOptionEntry reading_file_entries[] = {
    {"input", 'i', 0, G_OPTION_ARG_FILENAME, &reading.input,
     "Read this database, not " DEFAULT_DATABASE, "DB"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &reading.output, "Write to this file", "FILE"},
    {"format", 0, 0, G_OPTION_ARG_CALLBACK, set_format, "text, csv or json", "FORMAT"},
    {0},
};

const GOptionEntry reading_filter_entries[] = {
    {"sort", 's', 0, G_OPTION_ARG_CALLBACK, set_key, "Order by self, total, calls, wait or name",
     "KEY"},
    {"top", 'n', 0, G_OPTION_ARG_INT, &reading.top, "Show only the first N", "N"},
    {"function", 'f', 0, PATTERNS, &reading.chosen.names, "Show functions with this name",
     "PATTERN"},
    {"source", 0, 0, PATTERNS, &reading.chosen.sources, "Show functions from this source path",
     "PATTERN"},
    {"module", 0, 0, PATTERNS, &reading.chosen.modules,
     "Show functions in this executable or library", "PATTERN"},
    {"hide", 0, 0, PATTERNS, &reading.hidden.names,
     "Fold functions with this name into their callers", "PATTERN"},
    {"hide-source", 0, 0, PATTERNS, &reading.hidden.sources, "The same, by source path", "PATTERN"},
    {"hide-module", 0, 0, PATTERNS, &reading.hidden.modules, "The same, by executable or library",
     "PATTERN"},
    {"full-names", 0, 0, G_OPTION_ARG_NONE, &reading.full_names, "Do not shorten long C++ names",
     NULL},
    {0},
};

const char *reading_database(GError **error)
{
    if (!reading.input && !database_refresh(error))
        return NULL;
    const char *path = reading.input ? reading.input : DEFAULT_DATABASE;
    GStatBuf in, out;
    if (reading.output && g_stat(path, &in) == 0 && g_stat(reading.output, &out) == 0 &&
        in.st_dev == out.st_dev && in.st_ino == out.st_ino) {
        error_set(error, "-o would overwrite the database %s; name another file", path);
        return NULL;
    }
    return path;
}

static Profile *load(enum store_depth depth, bool **chosen, GError **error)
{
    bool hides = !patterns_are_empty(&reading.hidden);
    const char *path = reading_database(error);
    g_autoptr(Profile) profile = path ? store_read(path, hides ? STORE_WHOLE : depth, error) : NULL;
    if (!profile)
        return NULL;
    if (hides)
        filter_hide(profile, &reading.hidden);
    *chosen = filter_choose(profile, &reading.chosen);
    if (!patterns_are_empty(&reading.chosen) && !memchr(*chosen, true, profile->functions->len)) {
        error_set(error,
                  "no function in %s matches; a pattern must match the whole name or path, so put "
                  "* around a part of one",
                  path);
        return NULL;
    }
    return g_steal_pointer(&profile);
}

static bool fail_to_write(GError **error)
{
    return fail(error, "cannot write %s: %s", reading.output ? reading.output : "the output",
                g_strerror(errno));
}

FILE *reading_open_output(GError **error)
{
    FILE *out = reading.output ? fopen(reading.output, "we") : stdout;
    if (!out)
        fail_to_write(error);
    return out;
}

bool reading_close_output(FILE *out, GError **error)
{
    bool failed = ferror(out);
    return (fclose(out) == 0 && !failed) || fail_to_write(error);
}

int reading_present(const struct command *command, GStrv operands, enum store_depth depth,
                    void (*present)(const struct page *page, const bool *chosen))
{
    if (*operands)
        return command_misused(command,
                               "'%s' is no option: name a database with -i, or a function with -f",
                               *operands);
    if (reading.top < 0)
        return command_misused(command, "--top takes a number above zero, not %d", reading.top);
    g_autoptr(GError) error = NULL;
    g_autofree bool *chosen = NULL;
    g_autoptr(Profile) profile = load(depth, &chosen, &error);
    FILE *out = profile ? reading_open_output(&error) : NULL;
    if (!out)
        return command_fail(error);
    struct page page = page_open(out, reading.format, profile, reading.full_names);
    present(&page, chosen);
    page_close(&page);
    return reading_close_output(out, &error) ? EXIT_SUCCESS : command_fail(error);
}
