#include <math.h>

#include "report/diff.h"

struct listing {
    const struct page *page;
    const Scaling *scaling;
    const GPtrArray *labels;
    GPtrArray *functions; /* struct scaled_function */
};

static const struct scaled_run *run_at(const struct listing *listing, guint index)
{
    return &g_array_index(listing->scaling->runs, struct scaled_run, index);
}

static void add_pace(struct table *table, const struct page *page, struct pace pace)
{
    figures_add_duration(table, page, llround(fmin(pace.ns, 0x1p62)));
    figures_add_real(table, page, pace.speedup);
    figures_add_real(table, page, pace.efficiency);
}

/* `function` is null for the whole run. */
static void add_data(struct table *table, const struct listing *listing,
                     const struct scaled_function *function)
{
    for (guint i = 0; i < listing->scaling->runs->len; i++) {
        table_add(table, cell_text(function ? listing->labels->pdata[function->key] : NULL));
        table_add(table, cell_integer(run_at(listing, i)->workers));
        add_pace(table, listing->page, function ? function->paces[i] : run_at(listing, i)->pace);
        table_add(table, function ? cell_integer(function->stops_at != NONE &&
                                                 (int)i >= function->stops_at)
                                  : cell_null());
    }
}

static void write_data(const struct listing *listing)
{
    struct table *table = page_begin_table(listing->page);
    figures_add_columns(table,
                        (const char *[]){"name", "workers", "elapsed_ns", "speedup",
                                         "efficiency_percent", "stopped", NULL},
                        0);
    add_data(table, listing, NULL);
    for (guint i = 0; i < listing->functions->len; i++)
        add_data(table, listing, listing->functions->pdata[i]);
    page_end_table(listing->page, table);
}

static void write_runs(const struct listing *listing, char *const *paths)
{
    struct table *table = page_begin_table(listing->page);
    figures_add_columns(
        table, (const char *[]){"workers", "wall time", "speed-up", "efficiency %", "run", NULL},
        1);
    for (guint i = 0; i < listing->scaling->runs->len; i++) {
        table_add(table, cell_integer(run_at(listing, i)->workers));
        add_pace(table, listing->page, run_at(listing, i)->pace);
        table_add(table, cell_text(paths[run_at(listing, i)->profile]));
    }
    page_end_table(listing->page, table);
}

static void write_functions(const struct listing *listing)
{
    const struct page *page = listing->page;
    guint runs = listing->scaling->runs->len;
    if (!listing->functions->len) {
        fputs("\nNo function stops scaling.\n", page->out);
        return;
    }
    fputs("\nFunctions that stop scaling, with their time in the busiest of N workers\n\n",
          page->out);
    struct table *table = page_begin_table(page);
    for (guint i = 0; i < runs; i++) {
        g_autofree char *title = g_strdup_printf("N=%d", run_at(listing, i)->workers);
        table_add_column(table, title, true);
    }
    figures_add_columns(table, (const char *[]){"speed-up", "lost", "stops at", "name", NULL}, 1);
    for (guint i = 0; i < listing->functions->len; i++) {
        const struct scaled_function *function = listing->functions->pdata[i];
        for (guint j = 0; j < runs; j++)
            figures_add_time(table, function->paces[j].ns);
        figures_add_real(table, page, function->paces[runs - 1].speedup);
        figures_add_time(table, function->lost_ns);
        table_add(table, cell_integer(run_at(listing, (guint)function->stops_at)->workers));
        table_add(table, cell_text(listing->labels->pdata[function->key]));
    }
    page_end_table(page, table);
}

void report_scaling(const struct page *page, const Scaling *scaling, char *const *paths,
                    const GPtrArray *labels, const bool *chosen, guint top)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (guint i = 0; i < scaling->functions->len && (!top || functions->len < top); i++) {
        struct scaled_function *function =
            &g_array_index(scaling->functions, struct scaled_function, i);
        if (chosen[function->key] && (page->format != TABLE_TEXT || function->stops_at != NONE))
            g_ptr_array_add(functions, function);
    }
    struct listing listing = {page, scaling, labels, functions};
    if (page->format != TABLE_TEXT) {
        write_data(&listing);
        return;
    }
    write_runs(&listing, paths);
    write_functions(&listing);
}
