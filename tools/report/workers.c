/* The parts of `dwell imbalance` that name workers. */
#include "analysis/pairs.h"
#include "base/units.h"
#include "report/imbalance.h"

enum { MOST_MATRIX_COLUMNS = 8 };

char *report_worker_name(const Profile *profile, int thread, enum level level)
{
    int rank = (int)profile_rank_of(profile, thread);
    if (rank == UNKNOWN)
        return level == LEVEL_RANKS
                   ? g_strdup_printf("process %d", profile_thread(profile, thread)->process + 1)
                   : g_strdup_printf("thread %d", thread + 1);
    return level == LEVEL_RANKS ? g_strdup_printf("rank %d", rank)
                                : g_strdup_printf("rank %d, thread %d", rank, thread + 1);
}

static void add_bytes(struct table *table, const struct page *page, int64_t bytes)
{
    struct amount amount = units_bytes((double)bytes);
    table_add(table, page->format == TABLE_TEXT ? cell_text(bytes ? amount.text : "-")
                                                : cell_integer(bytes));
}

/* Text has one cell, and other formats two. */
static void add_worker(struct table *table, const struct page *page, int thread, enum level level)
{
    g_autofree char *name = report_worker_name(page->profile, thread, level);
    if (page->format == TABLE_TEXT) {
        table_add(table, cell_text(name));
        return;
    }
    table_add(table, figures_optional(profile_rank_of(page->profile, thread)));
    table_add(table, cell_integer(thread + 1));
}

static int by_cost(gconstpointer a, gconstpointer b, gpointer cost)
{
    int64_t first = ((const struct worker_share *)a)->sums.costs[GPOINTER_TO_INT(cost)],
            second = ((const struct worker_share *)b)->sums.costs[GPOINTER_TO_INT(cost)];
    return (first < second) - (first > second);
}

void report_shares(const struct page *page, const Imbalance *imbalance, guint top)
{
    g_autoptr(GArray) shares = g_array_copy(imbalance->shares);
    if (top && top < shares->len)
        g_array_sort_with_data(shares, by_cost, GINT_TO_POINTER(imbalance->request.cost % COSTS));
    struct table *table = page_begin_table(page);
    figures_add_columns(table,
                        page->format == TABLE_TEXT
                            ? (const char *[]){"compute", "comm", "idle", "h", "syncs", "last",
                                               "others waited", "worker", NULL}
                            : (const char *[]){"compute_ns", "comm_ns", "idle_ns", "h_bytes",
                                               "syncs", "last", "awaited_ns", "rank", "thread_id",
                                               NULL},
                        1);
    for (guint i = 0; i < shares->len && (!top || i < top); i++) {
        const struct worker_share *share = &g_array_index(shares, struct worker_share, i);
        for (int cost = 0; cost < COST_H; cost++)
            figures_add_duration(table, page, share->sums.costs[cost]);
        add_bytes(table, page, share->sums.costs[COST_H]);
        figures_add_number(table, page, share->sums.syncs);
        figures_add_number(table, page, share->sums.last);
        figures_add_duration(table, page, share->sums.awaited_ns);
        add_worker(table, page, share->thread, imbalance->request.level);
    }
    page_end_table(page, table);
    if (page->format == TABLE_TEXT && top && top < shares->len)
        fprintf(page->out, "These have the most, of %s workers; -n shows more.\n",
                units_count(shares->len).text);
}

void report_disparities(const struct page *page, const GArray *rows, guint top)
{
    const Profile *profile = page->profile;
    struct table *table = page_begin_table(page);
    figures_add_columns(
        table,
        page->format == TABLE_TEXT
            ? (const char *[]){"self", "avg", "min", "total", "avg", "min", "most in", "name", NULL}
            : (const char *[]){"self_max_ns", "self_avg_ns", "self_min_ns", "total_max_ns",
                               "total_avg_ns", "total_min_ns", "rank", "thread_id", "name", NULL},
        2);
    for (guint i = 0; i < rows->len && (!top || i < top); i++) {
        const struct disparity *row = profile_disparity(profile, g_array_index(rows, int, i));
        report_add_spread(table, page, row->self, false);
        report_add_spread(table, page, row->total, false);
        add_worker(table, page, row->heaviest,
                   profile_run(profile, 0)->ranks > 1 ? LEVEL_RANKS : LEVEL_THREADS);
        table_add(table, cell_text(page_label(page, row->function)));
    }
    page_end_table(page, table);
}

static char *block_name(const struct matrix *matrix, int index)
{
    int first = index * matrix->block, last = MIN(first + matrix->block, matrix->ranks) - 1;
    return g_strdup_printf(first == last ? "%d" : "%d-%d", first, last);
}

static void add_matrix(struct table *table, const struct page *page, const GArray *pairs)
{
    struct matrix matrix = pairs_matrix(page->profile, pairs, MOST_MATRIX_COLUMNS);
    table_add_column(table, "from \\ to", true);
    for (int to = 0; to < matrix.side; to++) {
        g_autofree char *name = block_name(&matrix, to);
        table_add_column(table, name, true);
    }
    for (int from = 0; from < matrix.side; from++) {
        g_autofree char *name = block_name(&matrix, from);
        table_add(table, cell_text(name));
        for (int to = 0; to < matrix.side; to++)
            add_bytes(table, page, matrix.cells[from * matrix.side + to]);
    }
    g_free(matrix.cells);
}

void report_pairs(const struct page *page, const GArray *pairs)
{
    struct table *table = page_begin_table(page);
    if (page->format == TABLE_TEXT)
        add_matrix(table, page, pairs);
    else
        figures_add_columns(table, (const char *[]){"from_rank", "to_rank", "bytes", NULL}, 0);
    for (guint i = 0; page->format != TABLE_TEXT && i < pairs->len; i++) {
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        table_add(table, cell_integer(pair->from));
        table_add(table, cell_integer(pair->to));
        table_add(table, cell_integer(pair->bytes));
    }
    page_end_table(page, table);
}
