/* The parts of `dwell imbalance`. `top` limits the rows, unless it is zero. */
#ifndef REPORT_IMBALANCE_H
#define REPORT_IMBALANCE_H

#include "analysis/imbalance.h"
#include "report/figures.h"

/* Text: the efficiencies, what balance would save, and who is waited for. */
void report_efficiency(const struct page *page, const Imbalance *imbalance);

void report_causes(const struct page *page, const Imbalance *imbalance, guint top);
void report_ranked(const struct page *page, const Imbalance *imbalance, guint top);
void report_superstep_graph(const struct page *page, const Imbalance *imbalance);
void report_shares(const struct page *page, const Imbalance *imbalance, guint top);

/* `rows` are from disparity_rank. */
void report_disparities(const struct page *page, const GArray *rows, guint top);

/* In text, a matrix of a size that fits. */
void report_pairs(const struct page *page, const GArray *pairs);

/* "rank 3", "thread 5", or "rank 3, thread 5". */
char *report_worker_name(const Profile *profile, int thread, enum level level);

/* Three cells. In text, the mean and the minimum are percentages of the maximum. */
void report_add_spread(struct table *table, const struct page *page, struct spread spread,
                       bool is_bytes);

#endif
