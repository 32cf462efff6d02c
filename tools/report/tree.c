#include "report/report.h"

static void write_data(const struct page *page, const struct tree *tree)
{
    struct table *table = page_begin_table(page);
    figures_add_columns(
        table, (const char *[]){"id", "parent_id", "depth", "function_id", "name", NULL}, 0);
    figures_add_cost_columns(table, page);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint id = 1; id <= tree->rows->len; id++) {
        const struct tree_row *row = &g_array_index(tree->rows, struct tree_row, id - 1);
        g_array_set_size(path, (guint)row->depth);
        table_add(table, cell_integer(id));
        table_add(table, path->len ? cell_integer(g_array_index(path, guint, path->len - 1))
                                   : cell_null());
        table_add(table, cell_integer(row->depth));
        table_add(table, cell_integer(profile_function_id(page->profile, row->function)));
        table_add(table, cell_text(profile_function(page->profile, row->function)->name));
        figures_add_costs(table, page, &row->costs);
        g_array_append_val(path, id);
    }
    page_end_table(page, table);
}

static void add_name(struct table *table, const struct page *page, const struct tree_row *row)
{
    g_autoptr(GString) name = g_string_new(page_label(page, row->function));
    if (row->flags & CONTEXT_REGION)
        g_string_append(name, " <region>");
    if (row->is_recursive)
        g_string_append(name, " <recursive>");
    if (row->flags & CONTEXT_UNFINISHED)
        g_string_append(name, " <unfinished>");
    figures_add_indented(table, row->depth, name->str);
}

static void write_text(const struct page *page, const struct tree *tree, bool bottom_up)
{
    struct table *table = page_begin_table(page);
    figures_add_columns(table,
                        (const char *[]){"%", bottom_up ? "self" : "total", "",
                                         bottom_up ? "total" : "self", "", NULL},
                        0);
    if (page->shows_waiting)
        table_add_column(table, "waiting", true);
    figures_add_columns(
        table, (const char *[]){"calls", bottom_up ? "name, and its callers" : "name", NULL}, 1);
    for (guint i = 0; i < tree->rows->len; i++) {
        const struct tree_row *row = &g_array_index(tree->rows, struct tree_row, i);
        struct times leading = bottom_up ? row->costs.self : row->costs.total;
        figures_add_percent(table, page, leading.cpu_ns);
        figures_add_caller_time(table, page, leading);
        figures_add_caller_time(table, page, bottom_up ? row->costs.total : row->costs.self);
        if (page->shows_waiting)
            figures_add_time(table, (double)leading.wait_ns);
        figures_add_count(table, row->costs.calls);
        add_name(table, page, row);
    }
    page_end_table(page, table);
    if (tree->left_out)
        fprintf(page->out, "\n%u branch%s left out by --min, --depth or --top.\n", tree->left_out,
                tree->left_out == 1 ? " is" : "es are");
}

void report_tree(const struct page *page, const struct tree *tree, bool bottom_up)
{
    if (page->format == TABLE_TEXT)
        write_text(page, tree, bottom_up);
    else
        write_data(page, tree);
}
