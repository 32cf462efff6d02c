/* The call graph, for Graphviz. */
#include <math.h>

#include "analysis/labels.h"
#include "analysis/totals.h"
#include "base/text.h"
#include "export/export.h"

enum { LONGEST_LABEL = 200 };

/* In a label, Graphviz reads escapes and HTML's entities. */
static void write_label_text(FILE *out, const char *text)
{
    g_autofree char *shown = labels_fit(text, LONGEST_LABEL);
    for (const char *letter = shown; *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            fputc('\\', out);
        fputc(*letter, out);
        if (*letter == '&')
            fputs("amp;", out);
    }
}

static void write_calls(FILE *out, int64_t calls)
{
    if (calls != UNKNOWN)
        fprintf(out, "\\n%s call%s", units_count(calls).text, text_plural(calls));
}

/* Each has its exact figures as attributes too. */
static void write_node(FILE *out, const Profile *profile, int index, const char *label,
                       int64_t whole)
{
    const struct costs *costs = &profile_function(profile, index)->costs;
    double total = totals_percent(costs->total.cpu_ns, whole),
           self = totals_percent(costs->self.cpu_ns, whole);
    fprintf(out, "  f%d [label=\"", profile_function_id(profile, index));
    write_label_text(out, label);
    fprintf(out, "\\ntotal %s (%.1f%%)\\nself %s (%.1f%%)",
            totals_amount(profile, (double)costs->total.cpu_ns).text, total,
            totals_amount(profile, (double)costs->self.cpu_ns).text, self);
    write_calls(out, costs->calls);
    fprintf(out,
            "\", fillcolor=\"0.09 %.2f 1\", self=%" G_GINT64_FORMAT ", total=%" G_GINT64_FORMAT
            "];\n",
            0.04 + 0.8 * sqrt(fmin(self / 100, 1)), costs->self.cpu_ns, costs->total.cpu_ns);
}

static void write_edge(FILE *out, const Profile *profile, const struct arc *arc, int64_t whole)
{
    fprintf(out, "  f%d -> f%d [label=\" %s", profile_function_id(profile, arc->caller),
            profile_function_id(profile, arc->callee),
            totals_amount(profile, (double)arc->total.cpu_ns).text);
    write_calls(out, arc->calls);
    fprintf(out, "\", penwidth=%.1f, total=%" G_GINT64_FORMAT "];\n",
            0.6 + 4 * fmin(totals_percent(arc->total.cpu_ns, whole) / 100, 1), arc->total.cpu_ns);
}

void export_dot(FILE *out, const Profile *profile, const Pruned *graph, const GPtrArray *labels)
{
    int64_t whole = totals_overall(profile).leading_ns;
    fputs(
        "digraph profile {\n"
        "  node [shape=box, style=\"filled,rounded\", fontname=sans, fontsize=11, color=gray50];\n"
        "  edge [fontname=sans, fontsize=9, color=gray35];\n",
        out);
    for (guint i = 0; i < graph->functions->len; i++)
        write_node(out, profile, g_array_index(graph->functions, int, i),
                   labels->pdata[g_array_index(graph->functions, int, i)], whole);
    for (guint i = 0; i < graph->arcs->len; i++)
        write_edge(out, profile, profile_arc(profile, g_array_index(graph->arcs, int, i)), whole);
    fputs("}\n", out);
}
