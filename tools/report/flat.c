#include "base/units.h"
#include "report/report.h"

static void write_data(const struct page *page, const GArray *functions)
{
    struct table *table = page_begin_table(page);
    figures_add_columns(
        table, (const char *[]){"function_id", "name", "symbol", "module", "file", "line", NULL},
        0);
    figures_add_cost_columns(table, page);
    for (guint i = 0; i < functions->len; i++) {
        int index = g_array_index(functions, int, i);
        const struct function *function = profile_function(page->profile, index);
        table_add(table, cell_integer(profile_function_id(page->profile, index)));
        table_add(table, cell_text(function->name));
        table_add(table, cell_text(function->symbol));
        table_add(table, cell_text(function->module == NONE
                                       ? NULL
                                       : profile_module(page->profile, function->module)->name));
        table_add(table, cell_text(function->file));
        table_add(table, figures_optional(function->line));
        figures_add_costs(table, page, &function->costs);
    }
    page_end_table(page, table);
}

static void add_per_call(struct table *table, const struct page *page, int64_t ns, int64_t calls)
{
    if (calls > 0)
        figures_add_amount(table, page, (double)ns / (double)calls);
    else
        table_add(table, cell_null());
}

static void write_text(const struct page *page, const GArray *functions)
{
    struct table *table = page_begin_table(page);
    figures_add_columns(table, (const char *[]){"%", "cum%", "self", "", "total", "", NULL}, 0);
    if (page->shows_waiting)
        table_add_column(table, "waiting", true);
    figures_add_columns(table, (const char *[]){"calls", "self/call", "total/call", NULL}, 0);
    figures_add_counter_columns(table, page, "self");
    table_add_column(table, "name", false);
    struct times cumulative = {0};
    for (guint i = 0; i < functions->len; i++) {
        int index = g_array_index(functions, int, i);
        const struct costs *costs = &profile_function(page->profile, index)->costs;
        times_add(&cumulative, costs->self);
        figures_add_percent(table, page, costs->self.cpu_ns);
        figures_add_percent(table, page, cumulative.cpu_ns);
        figures_add_cpu_time(table, page, costs->self);
        figures_add_caller_time(table, page, costs->total);
        if (page->shows_waiting)
            figures_add_time(table, (double)costs->self.wait_ns);
        figures_add_count(table, costs->calls);
        add_per_call(table, page, costs->self.cpu_ns, costs->calls);
        add_per_call(table, page, costs->total.cpu_ns, costs->calls);
        struct times self = times_exchange(page->profile, costs->self);
        figures_add_counters(table, page, self.counts);
        table_add(table, cell_text(page_label(page, index)));
    }
    page_end_table(page, table);
}

void report_flat(const struct page *page, const GArray *functions)
{
    if (page->format == TABLE_TEXT)
        write_text(page, functions);
    else
        write_data(page, functions);
}
