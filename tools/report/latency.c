#include "report/report.h"

void report_latency(const struct page *page, const GArray *functions)
{
    bool is_text = page->format == TABLE_TEXT;
    struct table *table = page_begin_table(page);
    figures_add_columns(
        table,
        is_text ? (const char *[]){"min", "median", "99%", "max", "timed", "calls", "name", NULL}
                : (const char *[]){"min_ns", "median_ns", "p99_ns", "max_ns", "timed_calls",
                                   "calls", "name", NULL},
        1);
    for (guint i = 0; i < functions->len; i++) {
        int index = g_array_index(functions, int, i);
        const struct function *function = profile_function(page->profile, index);
        const struct latency *latency = &function->latency;
        if (latency->max_ns == UNKNOWN)
            continue;
        const int64_t times[] = {latency->min_ns, latency->median_ns, latency->p99_ns,
                                 latency->max_ns};
        for (size_t j = 0; j < G_N_ELEMENTS(times); j++)
            figures_add_duration(table, page, times[j]);
        figures_add_number(table, page, latency->timed_calls);
        figures_add_number(table, page, function->costs.calls);
        table_add(table, cell_text(page_label(page, index)));
    }
    page_end_table(page, table);
}
