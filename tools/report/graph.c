#include "analysis/graph.h"

#include "base/units.h"
#include "report/report.h"

struct listing {
    const struct page *page;
    const Graph *graph;
    const int *numbers; /* each function's place in the listing; zero if it has none */
    struct table *table;
    GString *text; /* of the cell at hand */
};

static void write_data(const struct page *page, const int *numbers)
{
    const Profile *profile = page->profile;
    struct table *table = page_begin_table(page);
    figures_add_columns(table,
                        (const char *[]){"caller_id", "callee_id", "caller", "callee", "calls",
                                         "total_ns", "total_wait_ns", "self_ns", "total_error_ns",
                                         NULL},
                        0);
    figures_add_counter_columns(table, page, "self");
    figures_add_counter_columns(table, page, "total");
    for (int i = 0; i < profile_count(profile, arcs); i++) {
        const struct arc *arc = profile_arc(profile, i);
        bool has_caller = arc->caller != NONE;
        if (!numbers[arc->callee] && !(has_caller && numbers[arc->caller]))
            continue;
        table_add(table, has_caller ? cell_integer(profile_function_id(profile, arc->caller))
                                    : cell_null());
        table_add(table, cell_integer(profile_function_id(profile, arc->callee)));
        table_add(table,
                  cell_text(has_caller ? profile_function(profile, arc->caller)->name : NULL));
        table_add(table, cell_text(profile_function(profile, arc->callee)->name));
        struct times self = times_exchange(profile, arc->self),
                     total = times_exchange(profile, arc->total);
        const int64_t figures[] = {arc->calls, total.cpu_ns, total.wait_ns, self.cpu_ns,
                                   total.error_ns};
        for (size_t j = 0; j < G_N_ELEMENTS(figures); j++)
            table_add(table, figures_optional(figures[j]));
        figures_add_counters(table, page, self.counts);
        figures_add_counters(table, page, total.counts);
    }
    page_end_table(page, table);
}

static void append_number(GString *text, const char *before, int number, char after)
{
    g_string_append_c(g_string_append(g_string_append(text, before), units_integer(number).text),
                      after);
}

static void add_name(const struct listing *listing, int function, const char *indent)
{
    GString *name = g_string_assign(listing->text, indent);
    g_string_append(name, function == NONE ? "<spontaneous>" : page_label(listing->page, function));
    if (function != NONE && listing->graph->vertices[function].cycle)
        append_number(name, " <cycle ", listing->graph->vertices[function].cycle, '>');
    if (function != NONE && listing->numbers[function])
        append_number(name, " [", listing->numbers[function], ']');
    table_add(listing->table, cell_text(name->str));
}

static void add_total(const struct listing *listing, struct times total)
{
    figures_add_caller_time(listing->table, listing->page, total);
    if (listing->page->shows_waiting)
        figures_add_time(listing->table, (double)total.wait_ns);
}

/* "12/40" on an arc, and "28+12" for a function that calls itself. */
static void add_calls(const struct listing *listing, int64_t first, const char *sign,
                      int64_t second)
{
    GString *text = g_string_assign(listing->text, units_count(first).text);
    if (second > 0)
        g_string_append(g_string_append(text, sign), units_count(second).text);
    table_add(listing->table, cell_text(first == UNKNOWN ? NULL : text->str));
}

static void add_arc(const struct listing *listing, int index, bool shows_caller)
{
    const Profile *profile = listing->page->profile;
    const struct arc *arc = profile_arc(profile, index);
    table_add(listing->table, cell_null());
    table_add(listing->table, cell_null());
    figures_add_caller_time(listing->table, listing->page, arc->self);
    add_total(listing, arc->total);
    add_calls(listing, arc->calls, "/", profile_function(profile, arc->callee)->costs.calls);
    add_name(listing, shows_caller ? arc->caller : arc->callee, "    ");
}

static void add_entry(const struct listing *listing, int function)
{
    const Graph *graph = listing->graph;
    const struct vertex *vertex = &graph->vertices[function];
    const struct costs *costs = &profile_function(listing->page->profile, function)->costs;
    for (int i = groups_size(graph->callers, function); i--;)
        add_arc(listing, groups_row(graph->callers, function, i), true);
    append_number(g_string_truncate(listing->text, 0), "[", listing->numbers[function], ']');
    table_add(listing->table, cell_text(listing->text->str));
    figures_add_percent(listing->table, listing->page, costs->total.cpu_ns);
    figures_add_cpu_time(listing->table, listing->page, costs->self);
    add_total(listing, costs->total);
    add_calls(listing, costs->calls - vertex->recursive_calls, "+", vertex->recursive_calls);
    add_name(listing, function, "");
    for (int i = 0; i < groups_size(graph->callees, function); i++)
        add_arc(listing, groups_row(graph->callees, function, i), false);
    table_add_rule(listing->table);
}

static void write_text(const struct page *page, const GArray *functions, const int *numbers)
{
    g_autoptr(Graph) graph = graph_build(page->profile);
    g_autoptr(GString) text = g_string_new(NULL);
    struct listing listing = {page, graph, numbers, page_begin_table(page), text};
    table_add_column(listing.table, "index", false);
    figures_add_columns(listing.table, (const char *[]){"%", "self", "", "total", "", NULL}, 0);
    if (page->shows_waiting)
        table_add_column(listing.table, "waiting", true);
    figures_add_columns(listing.table, (const char *[]){"called", "name", NULL}, 1);
    for (guint i = 0; i < functions->len; i++)
        add_entry(&listing, g_array_index(functions, int, i));
    page_end_table(page, listing.table);
}

void report_graph(const struct page *page, const GArray *functions)
{
    g_autofree int *numbers = g_new0(int, page->profile->functions->len + 1);
    for (guint i = 0; i < functions->len; i++)
        numbers[g_array_index(functions, int, i)] = (int)i + 1;
    if (page->format == TABLE_TEXT)
        write_text(page, functions, numbers);
    else
        write_data(page, numbers);
}
