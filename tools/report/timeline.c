#include "base/units.h"
#include "report/report.h"

static void add_data(struct table *table, const Profile *profile, const struct event *event,
                     bool with_path)
{
    const struct context *context = profile_context(profile, event->context);
    table_add(table, cell_integer(context->thread + 1));
    table_add(table, cell_integer(event->context + 1));
    table_add(table, cell_text(profile_event_kind(profile, event)));
    table_add(table,
              cell_text(event->wait_kind ? wait_kind_names[event->wait_kind]
                                         : profile_function(profile, context->function)->name));
    const int64_t figures[] = {event->depth, event->start_ns, event->end_ns, event->is_estimate};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_add(table, cell_integer(figures[i]));
    g_autofree char *path = with_path ? profile_path(profile, event->context, NULL) : NULL;
    if (path)
        table_add(table, cell_text(path));
}

static void add_text(struct table *table, const struct page *page, const struct event *event,
                     bool with_path)
{
    const struct context *context = profile_context(page->profile, event->context);
    g_autofree char *start = g_strdup_printf("%" G_GINT64_FORMAT ".%06" G_GINT64_FORMAT,
                                             event->start_ns / 1000000, event->start_ns % 1000000);
    g_autofree char *length =
        g_strconcat(event->is_estimate ? "~" : "",
                    units_time((double)(event->end_ns - event->start_ns)).text, NULL);
    table_add(table, cell_integer(context->thread + 1));
    table_add(table, cell_text(start));
    table_add(table, cell_text(length));
    const char *label = page_label(page, context->function);
    g_autofree char *text = NULL;
    if (with_path)
        text = profile_path(page->profile, event->context, page->labels);
    else if (event->wait_kind)
        text = g_strdup_printf("(%s waits: %s)", label, wait_kind_names[event->wait_kind]);
    else if (context->flags & CONTEXT_REGION)
        text = g_strconcat(label, " <region>", NULL);
    figures_add_indented(table, with_path ? 0 : (int)event->depth, text ? text : label);
}

static void write_omissions(const struct page *page)
{
    const struct run *run = profile_run(page->profile, 0);
    if (run->timeline_calls >= run->calls && !run->timeline_shortest_ns)
        return;
    fprintf(page->out,
            "\nThe timeline has %s of the run's %s calls. It lacks those that were only counted",
            units_count(run->timeline_calls).text, units_count(run->calls).text);
    if (run->timeline_shortest_ns)
        fprintf(page->out, ",\nand, to stay under its cap, calls and waits shorter than %s",
                units_time((double)run->timeline_shortest_ns).text);
    fputs(".\nTotals have them all. 'dwell run --trace' keeps every call.\n", page->out);
}

void report_events(const struct page *page, bool with_paths)
{
    struct table *table = page_begin_table(page);
    if (page->format == TABLE_TEXT)
        figures_add_columns(table,
                            (const char *[]){"thread", "start (ms)", "duration",
                                             with_paths ? "stack" : "name", NULL},
                            1);
    else
        figures_add_columns(table,
                            (const char *[]){"thread_id", "stack_id", "kind", "name", "depth",
                                             "start_ns", "end_ns", "estimated",
                                             with_paths ? "path" : NULL, NULL},
                            0);
    for (int i = 0; i < profile_count(page->profile, events); i++) {
        if (page->format == TABLE_TEXT)
            add_text(table, page, profile_event(page->profile, i), with_paths);
        else
            add_data(table, page->profile, profile_event(page->profile, i), with_paths);
    }
    page_end_table(page, table);
    if (page->format == TABLE_TEXT && !with_paths)
        write_omissions(page);
}
