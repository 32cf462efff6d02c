#include "report/diff.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "report/report.h"

enum { LONGEST_TEXT_PATH = 100 };

static char *describe_machine(const Profile *profile)
{
    const struct run *run = profile_run(profile, 0);
    return *run->host ? g_strconcat(run->host, run->processor ? ", " : NULL, run->processor, NULL)
                      : NULL;
}

/* The one that made the most functions. */
static char *describe_build(const Profile *profile)
{
    const struct build *chief = NULL;
    for (int i = 0; i < profile_count(profile, builds); i++)
        if (!chief || profile_build(profile, i)->functions > chief->functions)
            chief = profile_build(profile, i);
    return chief ? g_strconcat(chief->compiler, " ", chief->flags, NULL) : NULL;
}

void report_origin(FILE *out, const char *title, const char *path, const Profile *profile,
                   const Profile *before)
{
    g_autofree char *shown = text_printable(path), *date = report_date(profile);
    fprintf(out, "%s %s: %s, %s", title, shown, profile_run(profile, 0)->command, date);
    if (profile_count(profile, repetitions) > 1)
        fprintf(out, ", %d repetitions", profile_count(profile, repetitions));
    fputc('\n', out);
    char *(*const describers[])(const Profile *) = {describe_machine, describe_build};
    for (size_t i = 0; i < G_N_ELEMENTS(describers); i++) {
        g_autofree char *own = describers[i](profile),
                        *other = before ? describers[i](before) : NULL;
        if (own && g_strcmp0(own, other) != 0)
            fprintf(out, "    %s\n", own);
    }
    if (profile_status(profile) > 0)
        fprintf(out, "    It ended with status %" G_GINT64_FORMAT ".\n", profile_status(profile));
    for (int i = 0; i < profile_count(profile, repetitions); i++)
        if (profile_repetition(profile, i)->is_cut_short)
            fprintf(out, "    Repetition %d did not end as the others did, and is left out.\n",
                    i + 1);
    for (int i = 0; i < profile_count(profile, notes); i++)
        fprintf(out, "    Note: %s\n", profile_note(profile, i)->text);
}

static const char *verdict_of(struct difference difference, bool is_time)
{
    static const char *const words[2][3] = {{"less", "noise", "more"},
                                            {"faster", "noise", "slower"}};
    return words[is_time][difference_sign(difference) + 1];
}

static const char *verdict_on(const struct page *page, const struct diff_row *row)
{
    if (difference_sign(row->self) && row->is_in[OLD] != row->is_in[NEW])
        return row->is_in[NEW] ? "new" : "gone";
    return verdict_of(row->self, !page->profile->metric);
}

typedef struct amount unit(double value);

static unit *unit_of(const struct page *page)
{
    return page->profile->metric ? units_events : units_time;
}

static void add_amount(struct table *table, unit *show, const char *sign, double value)
{
    g_autofree char *text = g_strconcat(value == 0 ? "" : sign, show(fabs(value)).text, NULL);
    table_add(table, cell_text(text));
}

static void add_change(struct table *table, unit *show, double change)
{
    add_amount(table, show, change < 0 ? "-" : "+", change);
}

/* Five cells. */
static void add_difference(struct table *table, unit *show, struct difference difference)
{
    double percent = difference_percent(difference);
    g_autofree char *text = g_strdup_printf(fabs(percent) < 99.95 ? "%+.1f%%" : "%+.0f%%", percent);
    add_amount(table, show, "", difference.means[OLD]);
    add_amount(table, show, "", difference.means[NEW]);
    add_change(table, show, difference_change(difference));
    table_add(table, cell_text(isfinite(percent) ? text : NULL));
    if (difference.noise > 0)
        add_amount(table, show, "±", difference.noise);
    else
        table_add(table, cell_null());
}

static void add_sum(struct table *table, const char *name, unit *show, struct difference difference)
{
    table_add(table, cell_text(name));
    add_difference(table, show, difference);
    table_add(table,
              cell_text(difference.noise > 0 ? verdict_of(difference, show == units_time) : NULL));
}

static const char *counter_name(const Diff *diff, int index)
{
    return profile_counter(diff->profiles[NEW], diff->counters[index][NEW])->name;
}

static bool is_metric(const Diff *diff, int index)
{
    return diff->counters[index][NEW] + 1 == diff->profiles[NEW]->metric;
}

void report_diff_sums(const struct page *page, const Diff *diff)
{
    const struct diff_row *whole = &diff->whole;
    struct table *table = page_begin_table(page);
    table_add_column(table, "", false);
    figures_add_columns(table, (const char *[]){"old", "new", "change", "", "noise", "", NULL}, 1);
    add_sum(table, page_metric_name(page), unit_of(page), whole->self);
    add_sum(table, "wall time", units_time, diff->wall);
    add_sum(table, "calls", units_events,
            (struct difference){{fmax(whole->calls[OLD], 0), fmax(whole->calls[NEW], 0)}, 0});
    for (int i = 0; i < diff->counter_count; i++)
        if (!is_metric(diff, i))
            add_sum(table, counter_name(diff, i), units_events,
                    (struct difference){{whole->counts[OLD][i], whole->counts[NEW][i]}, 0});
    page_end_table(page, table);
}

char *report_growth(const struct page *page, struct difference difference)
{
    unit *show = page ? unit_of(page) : units_time;
    return g_strdup_printf("%+.1f%%, from %s to %s", difference_percent(difference),
                           show(difference.means[OLD]).text, show(difference.means[NEW]).text);
}

/* A function's row has no parent. A long path has "…" for its start. */
static char *path_of(const GArray *rows, int index, const GPtrArray *labels, size_t longest)
{
    GString *path = g_string_new(labels->pdata[diff_row_at(rows, index)->key]);
    for (int at = diff_row_at(rows, index)->parent; at != NONE;
         at = diff_row_at(rows, at)->parent) {
        const char *label = labels->pdata[diff_row_at(rows, at)->key];
        bool fits = path->len + strlen(label) < longest;
        g_string_prepend(g_string_prepend_c(path, ';'), fits ? label : "…");
        if (!fits)
            break;
    }
    return g_string_free(path, FALSE);
}

static void add_pair_columns(struct table *table, const char *title)
{
    g_autofree char *old = g_strconcat("old_", title, NULL),
                    *new = g_strconcat("new_", title, NULL);
    figures_add_columns(table, (const char *[]){old, new, NULL}, 0);
}

static void add_data_columns(struct table *table, const struct page *page, const Diff *diff,
                             bool are_paths)
{
    figures_add_columns(table, (const char *[]){are_paths ? "path" : "name", "verdict", NULL}, 2);
    for (const char *const *kind = (const char *[]){"self", "total", NULL}; *kind; kind++) {
        g_autofree char *title = page_title(page, *kind),
                        *noise = g_strconcat("noise_", title, NULL);
        add_pair_columns(table, title);
        table_add_column(table, noise, true);
    }
    add_pair_columns(table, "calls");
    for (int i = 0; i < diff->counter_count; i++) {
        g_autofree char *title = g_strconcat("self_", counter_name(diff, i), NULL);
        if (!is_metric(diff, i))
            add_pair_columns(table, title);
    }
}

static void add_data(struct table *table, const struct page *page, const Diff *diff,
                     const struct diff_row *row, const char *name)
{
    table_add(table, cell_text(name));
    table_add(table, cell_text(verdict_on(page, row)));
    const double figures[] = {row->self.means[OLD],  row->self.means[NEW],  round(row->self.noise),
                              row->total.means[OLD], row->total.means[NEW], round(row->total.noise),
                              row->calls[OLD],       row->calls[NEW]};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        figures_add_real(table, page, figures[i]);
    for (int i = 0; i < diff->counter_count; i++)
        for (int side = 0; side < SIDES && !is_metric(diff, i); side++)
            figures_add_real(table, page, row->counts[side][i]);
}

static void add_text_columns(struct table *table, const Diff *diff, bool are_paths)
{
    figures_add_columns(table, (const char *[]){"old", "new", "change", "", "noise", NULL}, 0);
    table_add_column(table, "", false);
    figures_add_columns(table, (const char *[]){"total", "calls", NULL}, 0);
    for (int i = 0; i < diff->counter_count; i++)
        if (!is_metric(diff, i))
            table_add_column(table, counter_name(diff, i), true);
    table_add_column(table, are_paths ? "path" : "name", false);
}

static void add_text(struct table *table, const struct page *page, const Diff *diff,
                     const struct diff_row *row, const char *name)
{
    add_difference(table, unit_of(page), row->self);
    table_add(table, cell_text(verdict_on(page, row)));
    add_change(table, unit_of(page), difference_change(row->total));
    add_change(table, units_events, fmax(row->calls[NEW], 0) - fmax(row->calls[OLD], 0));
    for (int i = 0; i < diff->counter_count; i++)
        if (!is_metric(diff, i))
            add_change(table, units_events, row->counts[NEW][i] - row->counts[OLD][i]);
    table_add(table, cell_text(name));
}

void report_diff_rows(const struct page *page, const Diff *diff, const GArray *rows,
                      const GArray *indices, const GPtrArray *labels)
{
    bool is_text = page->format == TABLE_TEXT;
    struct table *table = page_begin_table(page);
    if (is_text)
        add_text_columns(table, diff, rows == diff->paths);
    else
        add_data_columns(table, page, diff, rows == diff->paths);
    for (guint i = 0; i < indices->len; i++) {
        int index = g_array_index(indices, int, i);
        g_autofree char *name =
            path_of(rows, index, labels, is_text ? LONGEST_TEXT_PATH : TEXT_LONGEST);
        (is_text ? add_text : add_data)(table, page, diff, diff_row_at(rows, index), name);
    }
    page_end_table(page, table);
}
