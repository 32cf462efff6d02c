/* The options and the steps that the commands which read a database share. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "analysis/filter.h"
#include "analysis/ranking.h"
#include "analysis/selection.h"
#include "analysis/totals.h"
#include "cli/command.h"
#include "cli/output.h"
#include "store/store.h"

struct reading_options {
    char *input;
    char *output;
    enum table_format format;
    char **threads;
    char **processes;
    enum split split;
    enum time_kind leading;
    bool has_leading;
    char *metric;
    struct patterns chosen;
    struct patterns hidden;
    enum ranking_key key;
    bool has_key;
    int top;
    gboolean full_names;
    gboolean unfolds_inlined;
    gboolean bottom_up;
    int depth;
    double least_percent; /* or negative */
    struct event_query window;
    bool has_window;
};

/* Filled in from these lists. */
extern struct reading_options reading;
extern const GOptionEntry reading_file_entries[], reading_format_entries[], reading_task_entries[],
    reading_metric_entries[], reading_time_entries[], reading_ranking_entries[],
    reading_choice_entries[], reading_hiding_entries[], reading_inlined_entries[],
    reading_tree_entries[], reading_window_entries[];

/* The index of an option's `value` among `names`, or -1. */
int reading_choose(const char *option, const char *value, const char *const *names, GError **error);

/* The most rows to show: --top, or else `in_text` for text, and all in other formats. */
guint reading_rows(guint in_text);

/* The database to read, brought up to date if it is the default one. */
const char *reading_database(GError **error);

#endif
