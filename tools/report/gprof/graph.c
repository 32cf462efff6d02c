#include <string.h>

#include "report/gprof/gprof.h"

enum { INDEX_COLUMNS = 3, INDEX_NUMBER_WIDTH = 5 };

static const char explanation[] =
    "\n"
    " Each entry has a function's callers above its numbered line, and its callees below.\n"
    "\n"
    " On the numbered line:\n"
    "   % time    The share of the run in the function and all that it called.\n"
    "   self      The time in its own code.\n"
    "   children  The time in what it called.\n"
    "   called    Calls by others, and after a + those by itself.\n"
    "\n"
    " On the other lines, the times are the callee's for that one caller, and `called' is that\n"
    " caller's calls out of all. <spontaneous> stands for a caller that has no hook.\n"
    "\n"
    " Functions that call each other form a cycle, which has an entry of its own. Its time goes "
    "to\n"
    " its callers as a whole, and calls within it have none.\n"
    "\n";

struct listing {
    const struct gprof_page *page;
    const Flow *flow;
    FILE *out;
    double hz;
    int direction; /* in which arcs are sorted */
};

static struct number {
    char text[16];
} number_of(const struct flow_node *node)
{
    struct number number;
    g_snprintf(number.text, sizeof number.text, node->is_shown ? "[%d]" : "(%d)", node->number);
    return number;
}

static void end_with_name(const struct listing *listing, int entry)
{
    const struct flow_node *node = flow_node(listing->flow, entry);
    gprof_write_name(listing->page, listing->flow->classic, entry);
    if (node->cycle)
        fprintf(listing->out, " <cycle %d>", node->cycle);
    fprintf(listing->out, " %s\n", number_of(node).text);
}

static void write_figures(const struct listing *listing, const struct flow_node *node,
                          bool is_blank)
{
    fprintf(listing->out, " %7.2f %7.2f ", node->shown_self / listing->hz,
            node->shown_children / listing->hz);
    if (is_blank)
        fprintf(listing->out, "%15s", "");
    else if (node->inner_calls)
        fprintf(listing->out, "%7" G_GINT64_FORMAT "+%-7" G_GINT64_FORMAT, node->calls,
                node->inner_calls);
    else
        fprintf(listing->out, "%7" G_GINT64_FORMAT "%8s", node->calls, "");
}

static void begin_numbered(const struct listing *listing, const struct flow_node *node,
                           bool may_be_blank)
{
    double all = listing->flow->shown_ticks > 0 ? listing->flow->shown_ticks : 1;
    fprintf(listing->out, "%-6s %5.1f", number_of(node).text,
            100 * (node->shown_self + node->shown_children) / all);
    write_figures(listing, node, may_be_blank && !node->calls && !node->inner_calls);
    fputc(' ', listing->out);
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* Rising: a call of itself, calls within a cycle, and then others by time. Ties go by age. */
static int compare_arcs(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct listing *listing = data;
    const struct flow_arc *first = flow_arc(listing->flow, *(const int *)a),
                          *second = flow_arc(listing->flow, *(const int *)b);
    const struct classic_arc *one = &first->measured, *other = &second->measured;
    const int orders[] = {(other->caller == other->callee) - (one->caller == one->callee),
                          flow_is_inner(listing->flow, other) - flow_is_inner(listing->flow, one),
                          compare(first->self + first->children, second->self + second->children),
                          compare((double)one->calls, (double)other->calls)};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i] * listing->direction;
    return *(const int *)b - *(const int *)a;
}

static void write_arc(const struct listing *listing, const struct flow_arc *arc, int named)
{
    const Flow *flow = listing->flow;
    if (named == NONE) {
        fprintf(listing->out, "%49s<spontaneous>\n", "");
        return;
    }
    if (flow_is_inner(flow, &arc->measured))
        fprintf(listing->out, "%29s%7" G_GINT64_FORMAT "%13s", "", arc->measured.calls, "");
    else
        fprintf(listing->out, "%13s%7.2f %7.2f %7" G_GINT64_FORMAT "/%-7" G_GINT64_FORMAT "     ",
                "", arc->self / listing->hz, arc->children / listing->hz, arc->measured.calls,
                flow_node(flow, flow_node(flow, arc->measured.callee)->whole)->calls);
    end_with_name(listing, named);
}

static void write_arcs(struct listing listing, int entry, bool are_callers)
{
    const Groups *groups = are_callers ? listing.flow->callers : listing.flow->callees;
    int count = groups_size(groups, entry);
    g_autofree int *arcs =
        g_memdup2(groups->rows + groups->starts[entry], (gsize)count * sizeof(int));
    listing.direction = are_callers ? 1 : -1;
    g_qsort_with_data(arcs, count, sizeof *arcs, compare_arcs, &listing);
    if (are_callers && !count)
        write_arc(&listing, NULL, NONE);
    for (int i = 0; i < count; i++) {
        const struct flow_arc *arc = flow_arc(listing.flow, arcs[i]);
        write_arc(&listing, arc, are_callers ? arc->measured.caller : arc->measured.callee);
    }
}

static int compare_members(gconstpointer a, gconstpointer b, gpointer flow)
{
    const struct flow_node *first = flow_node(flow, *(const int *)a),
                           *second = flow_node(flow, *(const int *)b);
    int order = compare(second->shown_self + second->shown_children,
                        first->shown_self + first->shown_children);
    return order ? order
                 : compare((double)second->calls + (double)second->inner_calls,
                           (double)first->calls + (double)first->inner_calls);
}

static void write_cycle(const struct listing *listing, const struct flow_node *cycle)
{
    begin_numbered(listing, cycle, false);
    fprintf(listing->out, "<cycle %d as a whole> [%d]\n", cycle->cycle, cycle->number);
    g_autoptr(GArray) members = flow_members(listing->flow, cycle->cycle);
    g_array_sort_with_data(members, compare_members, (gpointer)listing->flow);
    for (guint i = 0; i < members->len; i++) {
        fprintf(listing->out, "%12s", "");
        write_figures(listing, flow_node(listing->flow, g_array_index(members, int, i)), false);
        fputs("     ", listing->out);
        end_with_name(listing, g_array_index(members, int, i));
    }
}

static void write_entry(const struct listing *listing, int index)
{
    const Classic *classic = listing->flow->classic;
    const struct flow_node *node = flow_node(listing->flow, index);
    bool is_cycle = index >= (int)classic->entries->len;
    bool is_used = node->calls || node->inner_calls || node->shown_self || node->shown_children;
    if (!node->is_shown || !(is_used || listing->page->style.shows_unused) ||
        (classic->is_by_line && (is_cycle || !classic_entry(classic, index)->is_function)))
        return;
    if (is_cycle) {
        write_cycle(listing, node);
    } else {
        write_arcs(*listing, index, true);
        begin_numbered(listing, node, true);
        end_with_name(listing, index);
        write_arcs(*listing, index, false);
    }
    fputs("-----------------------------------------------\n", listing->out);
}

static int compare_symbols(gconstpointer a, gconstpointer b, gpointer classic)
{
    return strcmp(classic_entry(classic, *(const int *)a)->symbol,
                  classic_entry(classic, *(const int *)b)->symbol);
}

static int write_index_name(const struct listing *listing, int index)
{
    const Classic *classic = listing->flow->classic;
    if (index >= (int)classic->entries->len)
        return fprintf(listing->out, "<cycle %d>", flow_node(listing->flow, index)->cycle);
    const struct classic_entry *entry = classic_entry(classic, index);
    int size = gprof_write_name(listing->page, classic, index);
    if (classic->is_by_line || !entry->unit)
        return size;
    size += fprintf(listing->out, " (");
    size += gprof_write_file(listing->page, entry->unit);
    return size + fprintf(listing->out, ")");
}

static void write_index(const struct listing *listing)
{
    const Flow *flow = listing->flow;
    const struct gprof_style *style = &listing->page->style;
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(int));
    int index = 0;
    for (; index < (int)flow->classic->entries->len; index++)
        if (style->shows_unused || flow_node(flow, index)->calls || flow_node(flow, index)->ticks)
            g_array_append_val(nodes, index);
    g_array_sort_with_data(nodes, compare_symbols, (gpointer)flow->classic);
    for (; index < (int)flow->nodes->len; index++)
        g_array_append_val(nodes, index);
    fputs("\f\nIndex by function name\n\n", listing->out);
    guint rows = (nodes->len + INDEX_COLUMNS - 1) / INDEX_COLUMNS;
    for (guint row = 0; row < rows; row++) {
        int column = 0, number_end = INDEX_NUMBER_WIDTH;
        for (guint i = row; i < nodes->len; i += rows) {
            struct number number = number_of(flow_node(flow, g_array_index(nodes, int, i)));
            int width = MAX(number_end - column, (int)strlen(number.text));
            fprintf(listing->out, " %*s ", width, number.text);
            column += width + write_index_name(listing, g_array_index(nodes, int, i));
            number_end += (style->width - 1) / INDEX_COLUMNS;
        }
        fputc('\n', listing->out);
    }
}

void gprof_graph(struct gprof_page *page, const Flow *flow)
{
    struct listing listing = {page, flow, page->out, flow->classic->hz, 0};
    gprof_begin_section(page);
    fprintf(page->out, "%s\n\n\ngranularity: each sample hit covers %d byte(s)",
            page->style.is_brief ? "\t\t\tCall graph" : "\t\t     Call graph (explanation follows)",
            flow->classic->bin_bytes);
    if (flow->shown_ticks > 0)
        fprintf(page->out, " for %.2f%% of %.2f seconds\n\n", 100 / flow->shown_ticks,
                flow->shown_ticks / listing.hz);
    else
        fputs(" no time propagated\n\n", page->out);
    fputs("index % time    self  children    called     name\n", page->out);
    for (guint i = 0; i < flow->order->len; i++)
        write_entry(&listing, g_array_index(flow->order, int, i));
    if (!page->style.is_brief)
        fprintf(page->out, "%s %s\n", explanation,
                page->is_measured
                    ? "The time for each caller was measured."
                    : "The time for each caller is an estimate: its share of the calls.");
    write_index(&listing);
}
