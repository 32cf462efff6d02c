#include "cli/reading.h"

#include <string.h>

#include "cli/database.h"

struct reading_options reading = {.least_percent = -1, .window.to_ns = INT64_MAX};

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

static gboolean set_instant(const char *option, const char *value, G_GNUC_UNUSED gpointer data,
                            GError **error)
{
    int64_t *instant =
        strcmp(option, "--from") == 0 ? &reading.window.from_ns : &reading.window.to_ns;
    reading.has_window = true;
    if (units_parse_time(value, instant))
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s takes a time such as 1.5s, 20ms or 300us, not '%s'", option, value);
    return FALSE;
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

const GOptionEntry reading_metric_entries[] = {
    {"metric", 'm', 0, G_OPTION_ARG_FILENAME, &reading.metric,
     "Use this counter in the place of CPU time", "COUNTER"},
    {0},
};

const GOptionEntry reading_time_entries[] = {
    {"time", 0, 0, G_OPTION_ARG_CALLBACK, set_leading, "Rank and show cpu, wait or both", "KIND"},
    {0},
};

const GOptionEntry reading_ranking_entries[] = {
    {"split", 0, 0, G_OPTION_ARG_CALLBACK, set_split,
     "Report each thread, process or repetition by itself", "UNIT"},
    {"sort", 's', 0, G_OPTION_ARG_CALLBACK, set_key, "Order by self, total, calls, wait or name",
     "KEY"},
    {0},
};

const GOptionEntry reading_inlined_entries[] = {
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

const GOptionEntry reading_tree_entries[] = {
    {"bottom-up", 'b', 0, G_OPTION_ARG_NONE, &reading.bottom_up,
     "Start where time is spent, and go up to the callers", NULL},
    {"depth", 'd', 0, G_OPTION_ARG_INT, &reading.depth, "Show only N levels", "N"},
    {"min", 0, 0, G_OPTION_ARG_DOUBLE, &reading.least_percent,
     "Leave out branches below this share", "PERCENT"},
    {0},
};

const GOptionEntry reading_window_entries[] = {
    {"from", 0, 0, G_OPTION_ARG_CALLBACK, set_instant, "Only the timeline from here on", "TIME"},
    {"to", 0, 0, G_OPTION_ARG_CALLBACK, set_instant, "Only the timeline up to here", "TIME"},
    {0},
};

guint reading_rows(guint in_text)
{
    if (reading.top)
        return (guint)reading.top;
    return reading.format == TABLE_TEXT ? in_text : G_MAXUINT;
}

const char *reading_database(GError **error)
{
    if (!reading.input && !database_refresh(error))
        return NULL;
    return reading.input ? reading.input : DEFAULT_DATABASE;
}
