#include <string.h>

#include "report/gprof/gprof.h"

static const char explanation[] =
    "\n"
    " % time      The function's share of the time in this table.\n"
    " cumulative  The self time of this row and all above it.\n"
    " self        The time in the function's own code. Rows are in this order.\n"
    " calls       How often others called it; blank if it has no hook.\n"
    " self/call   Its self time, divided by its calls.\n"
    " total/call  The same, with the time of all that it called.\n";

struct unit {
    char prefix;
    double scale;
};

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    const Flow *flow = data;
    int one = *(const int *)a, other = *(const int *)b;
    const struct flow_node *first = flow_node(flow, one), *second = flow_node(flow, other);
    if (first->ticks != second->ticks)
        return first->ticks > second->ticks ? -1 : 1;
    if (first->calls != second->calls)
        return first->calls > second->calls ? -1 : 1;
    return strcmp(classic_entry(flow->classic, one)->symbol,
                  classic_entry(flow->classic, other)->symbol);
}

/* The one that suits the longest call. With no time at all, gprof takes the largest. */
static struct unit choose_unit(const Flow *flow)
{
    static const struct unit units[] = {{'T', 1e-12}, {'G', 1e-9}, {'M', 1e-6}, {'K', 1e-3},
                                        {' ', 1},     {'m', 1e3},  {'u', 1e6},  {'n', 1e9},
                                        {'p', 1e12},  {'f', 1e15}, {'a', 1e18}};
    double longest = 0;
    for (int i = 0; i < (int)flow->classic->entries->len; i++) {
        const struct flow_node *node = flow_node(flow, i);
        if (node->calls)
            longest = MAX(longest, (node->ticks + node->children) / (double)node->calls);
    }
    size_t i = 0;
    while (longest > 0 && i + 1 < G_N_ELEMENTS(units) &&
           units[i].scale * (longest / flow->classic->hz) < 1)
        i++;
    return units[i];
}

static void write_titles(FILE *out, const Flow *flow, struct unit unit)
{
    fprintf(out, "Flat profile:\n\nEach sample counts as %g seconds.\n", 1 / flow->classic->hz);
    if (flow->flat_ticks <= 0)
        fputs(" no time accumulated\n\n", out);
    fprintf(out,
            "  %%   cumulative   self              self     total           \n"
            " time   seconds   seconds    calls  %cs/call  %cs/call  name    \n",
            unit.prefix, unit.prefix);
}

void gprof_flat(struct gprof_page *page, const Flow *flow)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)flow->classic->entries->len; i++)
        if (verdict_passes(flow->flat_verdicts[i]) &&
            (page->style.shows_unused || flow_node(flow, i)->calls || flow_node(flow, i)->ticks))
            g_array_append_val(rows, i);
    g_array_sort_with_data(rows, compare_rows, (gpointer)flow);
    struct unit unit = choose_unit(flow);
    gprof_begin_section(page);
    write_titles(page->out, flow, unit);
    double hz = flow->classic->hz, all = flow->flat_ticks > 0 ? flow->flat_ticks : 1, so_far = 0;
    for (guint i = 0; i < rows->len; i++) {
        const struct flow_node *node = flow_node(flow, g_array_index(rows, int, i));
        double calls = (double)node->calls;
        so_far += node->ticks;
        fprintf(page->out, "%6.2f %9.2f %8.2f ", 100 * node->ticks / all, so_far / hz,
                node->ticks / hz);
        if (node->calls)
            fprintf(page->out, "%8" G_GINT64_FORMAT " %8.2f %8.2f  ", node->calls,
                    unit.scale * node->ticks / hz / calls,
                    unit.scale * (node->ticks + node->children) / hz / calls);
        else
            fprintf(page->out, "%28s", "");
        gprof_write_name(page, flow->classic, g_array_index(rows, int, i));
        fputc('\n', page->out);
    }
    if (!page->style.is_brief)
        fputs(explanation, page->out);
}
