#include "report/imbalance.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"

/* Text leaves out branches that have less of every cost. */
#define LEAST_SHOWN_PERCENT 0.5

static bool predicts(const Imbalance *imbalance)
{
    return imbalance->request.gap_ns > 0 || imbalance->request.latency_ns > 0;
}

void report_efficiency(const struct page *page, const Imbalance *imbalance)
{
    const struct steps *steps = &imbalance->steps;
    fprintf(page->out,
            "%s %s%s in %s superstep%s\n"
            "Load balance %.0f%%, communication efficiency %.0f%%, parallel efficiency %.0f%%\n"
            "Perfect balance would save %s.\n",
            units_count(imbalance->shares->len).text,
            imbalance->request.level == LEVEL_RANKS ? "rank" : "thread",
            text_plural(imbalance->shares->len), units_count(steps->syncs).text,
            text_plural(steps->syncs), imbalance->load_balance, imbalance->communication_efficiency,
            imbalance->parallel_efficiency, units_time((double)imbalance->saving_ns).text);
    if (imbalance->awaited != NONE) {
        const struct worker_share *share =
            &g_array_index(imbalance->shares, struct worker_share, imbalance->awaited);
        g_autofree char *name =
            report_worker_name(page->profile, share->thread, imbalance->request.level);
        fprintf(page->out,
                "Others wait longest for %s: %s between them. It comes last %.0f%% of the time.\n",
                name, units_time((double)share->sums.awaited_ns).text,
                totals_percent(share->sums.last, share->sums.syncs));
    }
    if (predicts(imbalance))
        fprintf(page->out, "With that g and l, communication would take %s; here it took %s.\n",
                units_time(imbalance_predict_ns(imbalance, steps)).text,
                units_time((double)steps->costs[COST_COMMUNICATION].max).text);
}

static void add_percent(struct table *table, int64_t part, int64_t whole)
{
    char text[32];
    g_snprintf(text, sizeof text, "%.0f%%", totals_percent(part, whole));
    table_add(table, cell_text(whole ? text : NULL));
}

void report_add_spread(struct table *table, const struct page *page, struct spread spread,
                       bool is_bytes)
{
    if (page->format != TABLE_TEXT) {
        table_add(table, cell_integer(spread.max));
        table_add(table, cell_integer(spread.avg));
        table_add(table, cell_integer(spread.min));
        return;
    }
    struct amount max = (is_bytes ? units_bytes : units_time)((double)spread.max);
    table_add(table, cell_text(max.text));
    add_percent(table, spread.avg, spread.max);
    add_percent(table, spread.min, spread.max);
}

void report_causes(const struct page *page, const Imbalance *imbalance, guint top)
{
    bool is_text = page->format == TABLE_TEXT;
    struct table *table = page_begin_table(page);
    figures_add_columns(table,
                        is_text
                            ? (const char *[]){"extra", "slowest", "mean", "name", NULL}
                            : (const char *[]){"excess_ns", "slowest_ns", "avg_ns", "name", NULL},
                        1);
    struct spread compute = imbalance->steps.costs[COST_COMPUTE];
    for (guint i = 0; i < imbalance->causes->len && (!top || i < top); i++) {
        const struct cause_row *row = &g_array_index(imbalance->causes, struct cause_row, i);
        int64_t extra_ns = row->slowest_ns - row->avg_ns;
        if (is_text && i &&
            totals_percent(extra_ns, compute.max - compute.avg) < LEAST_SHOWN_PERCENT)
            break;
        figures_add_duration(table, page, extra_ns);
        figures_add_duration(table, page, row->slowest_ns);
        figures_add_duration(table, page, row->avg_ns);
        table_add(table, cell_text(page_label(page, row->function)));
    }
    page_end_table(page, table);
}

static int costs_shown(const struct page *page, const Imbalance *imbalance)
{
    return page->format == TABLE_TEXT && !imbalance->steps.costs[COST_H].max ? COST_H : COSTS;
}

static struct table *begin_rows(const struct page *page, const Imbalance *imbalance)
{
    static const char *const figures[] = {"max", "avg", "min"};
    bool is_text = page->format == TABLE_TEXT;
    struct table *table = page_begin_table(page);
    figures_add_columns(table, (const char *[]){"score", "syncs", NULL}, 0);
    for (int cost = 0; cost < costs_shown(page, imbalance); cost++) {
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            const char *name = imbalance_cost_names[cost];
            g_autofree char *title =
                g_strjoin("_", name, figures[i], cost == COST_H ? "bytes" : "ns", NULL);
            table_add_column(table, !is_text ? title : i ? figures[i] : name, true);
        }
    }
    if (predicts(imbalance))
        table_add_column(table, is_text ? "h×g+l" : "predicted_comm_ns", true);
    return table;
}

static void add_figures(struct table *table, const struct page *page, const Imbalance *imbalance,
                        const struct imbalance_row *row)
{
    if (page->format == TABLE_TEXT) {
        char score[G_ASCII_DTOSTR_BUF_SIZE];
        table_add(table, cell_text(g_ascii_formatd(score, sizeof score, "%.2f", row->score)));
    } else {
        table_add(table, cell_real(row->score));
    }
    figures_add_number(table, page, row->steps.syncs);
    for (int cost = 0; cost < costs_shown(page, imbalance); cost++)
        report_add_spread(table, page, row->steps.costs[cost], cost == COST_H);
    if (predicts(imbalance))
        figures_add_duration(table, page, llround(imbalance_predict_ns(imbalance, &row->steps)));
}

void report_ranked(const struct page *page, const Imbalance *imbalance, guint top)
{
    struct table *table = begin_rows(page, imbalance);
    table_add_column(table, "name", false);
    for (guint i = 0; i < imbalance->functions->len && (!top || i < top); i++) {
        const struct imbalance_row *row =
            &g_array_index(imbalance->functions, struct imbalance_row, i);
        add_figures(table, page, imbalance, row);
        table_add(table, cell_text(page_label(page, row->function)));
    }
    page_end_table(page, table);
}

static bool matters(const Imbalance *imbalance, const struct steps *steps)
{
    double most = totals_percent(steps->syncs, imbalance->steps.syncs);
    for (int i = 0; i < COSTS; i++)
        most = fmax(most, totals_percent(steps->costs[i].max, imbalance->steps.costs[i].max));
    return most >= LEAST_SHOWN_PERCENT;
}

void report_superstep_graph(const struct page *page, const Imbalance *imbalance)
{
    bool is_text = page->format == TABLE_TEXT;
    struct table *table = begin_rows(page, imbalance);
    figures_add_columns(table,
                        is_text ? (const char *[]){"", "name", NULL}
                                : (const char *[]){"critical", "depth", "name", NULL},
                        1);
    for (guint i = 0; i < imbalance->tree->len; i++) {
        const struct imbalance_row *row = &g_array_index(imbalance->tree, struct imbalance_row, i);
        if (is_text && !row->is_critical && !matters(imbalance, &row->steps))
            continue;
        add_figures(table, page, imbalance, row);
        if (is_text) {
            table_add(table, cell_text(row->is_critical ? "*" : NULL));
            figures_add_indented(table, row->depth, page_label(page, row->function));
        } else {
            table_add(table, cell_integer(row->is_critical));
            table_add(table, cell_integer(row->depth));
            table_add(table, cell_text(page_label(page, row->function)));
        }
    }
    page_end_table(page, table);
}
