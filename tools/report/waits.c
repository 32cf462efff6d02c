#include "analysis/waits.h"

#include "report/report.h"

void report_waits(const struct page *page, const bool *chosen, guint top)
{
    g_autoptr(GArray) rows = waits_by_function(page->profile, chosen);
    struct table *table = page_begin_table(page);
    figures_add_columns(table,
                        page->format == TABLE_TEXT
                            ? (const char *[]){"waiting", "waits", "for", "name", NULL}
                            : (const char *[]){"wait_ns", "count", "kind", "name", NULL},
                        2);
    for (guint i = 0; i < rows->len && (!top || i < top); i++) {
        const struct wait_row *row = &g_array_index(rows, struct wait_row, i);
        figures_add_duration(table, page, row->ns);
        figures_add_number(table, page, row->count);
        table_add(table, cell_text(row->kind));
        table_add(table,
                  cell_text(page_label(page, profile_function_of(page->profile, row->context))));
    }
    page_end_table(page, table);
}

static int process_of(const Profile *profile, const struct wait_row *row)
{
    return profile_thread(profile, profile_context(profile, row->context)->thread)->process;
}

void report_locks(const struct page *page, const bool *chosen, guint top)
{
    const Profile *profile = page->profile;
    g_autoptr(GArray) rows = waits_by_lock(profile, chosen);
    bool is_text = page->format == TABLE_TEXT;
    struct table *table = page_begin_table(page);
    figures_add_columns(table,
                        is_text ? (const char *[]){"process", "lock", NULL}
                                : (const char *[]){"process_id", "lock", NULL},
                        1);
    figures_add_columns(
        table,
        is_text ? (const char *[]){"in all", "waiting", "waits", "threads", "who waited", NULL}
                : (const char *[]){"lock_wait_ns", "wait_ns", "count", "threads", "path", NULL},
        1);
    for (guint i = 0, locks = 0; i < rows->len; i++) {
        const struct wait_row *row = &g_array_index(rows, struct wait_row, i);
        bool is_first = !i || row->lock_index != row[-1].lock_index;
        if (is_first && top && locks++ == top)
            break;
        bool names_lock = is_first || !is_text;
        table_add(table, figures_optional(names_lock ? process_of(profile, row) + 1 : UNKNOWN));
        table_add(table, cell_text(names_lock ? row->lock : NULL));
        figures_add_duration(table, page, names_lock ? row->lock_ns : UNKNOWN);
        figures_add_duration(table, page, row->ns);
        figures_add_number(table, page, row->count);
        table_add(table, cell_integer(row->threads));
        g_autofree char *path = profile_path(profile, row->context, page->labels);
        table_add(table, cell_text(path));
    }
    page_end_table(page, table);
}
