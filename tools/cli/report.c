#include "report/report.h"

#include "cli/reading.h"

static gboolean wants_flat, wants_graph;

static const GOptionEntry entries[] = {
    {"flat", 'p', 0, G_OPTION_ARG_NONE, &wants_flat, "Only the flat profile", NULL},
    {"graph", 'q', 0, G_OPTION_ARG_NONE, &wants_graph, "Only the call graph", NULL},
    {0},
};

static void write_text(const struct page *page, const GArray *flat, const GArray *graph)
{
    report_heading(page);
    if (wants_flat || !wants_graph) {
        fputs("\nFlat profile\n\n", page->out);
        report_flat(page, flat);
    }
    if (wants_graph || !wants_flat) {
        fputs("\nCall graph: callers above each numbered function, callees below it\n\n",
              page->out);
        report_graph(page, graph);
    }
}

static void write_report(const struct page *page, const bool *chosen)
{
    guint top = (guint)reading.top;
    g_autoptr(GArray) flat =
        ranking_of(page->profile, chosen, reading.has_key ? reading.key : RANK_SELF, top);
    g_autoptr(GArray) graph =
        ranking_of(page->profile, chosen, reading.has_key ? reading.key : RANK_TOTAL, top);
    if (page->format == TABLE_TEXT)
        write_text(page, flat, graph);
    else if (page->format == TABLE_JSON && wants_flat == wants_graph)
        report_whole_json(page, flat, graph);
    else if (wants_graph)
        report_graph(page, graph);
    else
        report_flat(page, flat);
}

static int run(const struct command *command, GStrv words)
{
    g_auto(GStrv) operands = command_parse(
        command, words, false,
        (const GOptionEntry *[]){reading_file_entries, entries, reading_filter_entries, NULL});
    if (reading.format == TABLE_CSV && wants_flat && wants_graph)
        return command_misused(command, "a CSV file holds one table, so choose --flat or --graph");
    return reading_present(command, operands, STORE_SUMMARY, write_report);
}

const struct command report_command = {
    .name = "report",
    .summary = "Print the flat profile and the call graph",
    .details =
        "Self time is a function's own CPU time. Total time adds all that it calls, and counts\n"
        "recursion once. A figure that rests on few samples is followed by its standard error,\n"
        "or by 'est.' if it is only an estimate. Patterns take * and ?, and may be repeated.\n\n"
        "  dwell report --flat --top 20\n"
        "  dwell report --graph --function solve\n"
        "  dwell report --hide 'std::*' --format csv -o flat.csv\n",
    .run = run,
};
