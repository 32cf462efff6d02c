#include "cli/reading.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "cli/database.h"

struct reading_options reading;

int reading_choose(const char *option, const char *value, const char *const *names, GError **error)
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
    int index = reading_choose(
        option, value,
        (const char *[]){[TABLE_TEXT] = "text", [TABLE_CSV] = "csv", [TABLE_JSON] = "json", NULL},
        error);
    reading.format = (enum table_format)MAX(index, 0);
    return index >= 0;
}

static gboolean set_key(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                        GError **error)
{
    int index = reading_choose(option, value, ranking_key_names, error);
    reading.key = (enum ranking_key)MAX(index, 0);
    reading.has_key = true;
    return index >= 0;
}

static gboolean set_split(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                          GError **error)
{
    int index = reading_choose(option, value, split_names, error);
    reading.split = (enum split)MAX(index, 0);
    return index >= 0;
}

static gboolean set_leading(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                            GError **error)
{
    int index = reading_choose(
        option, value,
        (const char *[]){[TIME_CPU] = "cpu", [TIME_WAIT] = "wait", [TIME_BOTH] = "both", NULL},
        error);
    reading.leading = (enum time_kind)MAX(index, 0);
    reading.has_leading = true;
    return index >= 0;
}

/* Patterns are taken as file names are: as the bytes that were typed, in any locale. */
#define PATTERNS G_OPTION_ARG_FILENAME_ARRAY

const GOptionEntry reading_file_entries[] = {
    {"input", 'i', 0, G_OPTION_ARG_FILENAME, &reading.input,
     "Read this database, not " DEFAULT_DATABASE, "DB"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &reading.output, "Write to this file", "FILE"},
    {0},
};

const GOptionEntry reading_format_entries[] = {
    {"format", 0, 0, G_OPTION_ARG_CALLBACK, set_format, "text, csv or json", "FORMAT"},
    {0},
};

const GOptionEntry reading_task_entries[] = {
    {"thread", 0, 0, PATTERNS, &reading.threads,
     "Only this thread, by its id or a pattern for its name", "THREAD"},
    {"process", 0, 0, PATTERNS, &reading.processes,
     "Only this process, by its id or a pattern for its program", "PROCESS"},
    {0},
};

const GOptionEntry reading_ranking_entries[] = {
    {"split", 0, 0, G_OPTION_ARG_CALLBACK, set_split, "Report each thread or process by itself",
     "UNIT"},
    {"time", 0, 0, G_OPTION_ARG_CALLBACK, set_leading, "Rank and show cpu, wait or both, in text",
     "KIND"},
    {"sort", 's', 0, G_OPTION_ARG_CALLBACK, set_key, "Order by self, total, calls, wait or name",
     "KEY"},
    {"inlined", 0, 0, G_OPTION_ARG_NONE, &reading.unfolds_inlined,
     "Show inlined functions as rows of their own", NULL},
    {0},
};

const GOptionEntry reading_choice_entries[] = {
    {"top", 'n', 0, G_OPTION_ARG_INT, &reading.top, "Show only the first N", "N"},
    {"function", 'f', 0, PATTERNS, &reading.chosen.names, "Show functions with this name",
     "PATTERN"},
    {"source", 0, 0, PATTERNS, &reading.chosen.sources, "Show functions from this source path",
     "PATTERN"},
    {"module", 0, 0, PATTERNS, &reading.chosen.modules,
     "Show functions in this executable or library", "PATTERN"},
    {"full-names", 0, 0, G_OPTION_ARG_NONE, &reading.full_names, "Do not shorten long C++ names",
     NULL},
    {0},
};

const GOptionEntry reading_hiding_entries[] = {
    {"hide", 0, 0, PATTERNS, &reading.hidden.names,
     "Fold functions with this name into their callers", "PATTERN"},
    {"hide-source", 0, 0, PATTERNS, &reading.hidden.sources, "The same, by source path", "PATTERN"},
    {"hide-module", 0, 0, PATTERNS, &reading.hidden.modules, "The same, by executable or library",
     "PATTERN"},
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
