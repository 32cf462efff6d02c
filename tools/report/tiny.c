#include "analysis/tiny.h"

#include "report/report.h"

enum { MOST_SHOWN = 10, NOTABLE_OVERHEAD_PERCENT = 5 };

void report_tiny(const struct page *page)
{
    double percent = totals_overhead_percent(page->overall);
    fprintf(page->out, "dwell took %s, or %.0f%% of the CPU time, for %s calls.\n",
            units_time((double)page->overall.overhead_ns).text, percent,
            units_count(page->overall.calls).text);
    g_autoptr(GArray) functions = tiny_rank(page->profile);
    if (percent < NOTABLE_OVERHEAD_PERCENT || !functions->len)
        return;
    fprintf(page->out, "These take under %d ns, and are called most:\n\n", TINY_CALL_NS);
    struct table *table = page_begin_table(page);
    figures_add_columns(
        table, (const char *[]){"% of calls", "calls", "self/call", "name", "place", NULL}, 2);
    for (guint i = 0; i < MIN(functions->len, MOST_SHOWN); i++) {
        int index = g_array_index(functions, int, i);
        const struct function *function = profile_function(page->profile, index);
        g_autofree char *place =
            function->file ? g_strdup_printf("%s:%" G_GINT64_FORMAT, function->file, function->line)
                           : NULL;
        figures_add_real(table, page, totals_percent(function->costs.calls, page->overall.calls));
        figures_add_count(table, function->costs.calls);
        figures_add_time(table,
                         (double)function->costs.self.cpu_ns / (double)function->costs.calls);
        table_add(table, cell_text(page_label(page, index)));
        table_add(table, cell_text(place));
    }
    page_end_table(page, table);
    fputs("\nTo leave one out, give it __attribute__((no_instrument_function)); to leave its file "
          "out,\n"
          "use 'dwell build --exclude FILE'. It then still shows, from samples, with no count.\n",
          page->out);
}
