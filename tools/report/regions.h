/* Marked regions, and the roofline. */
#ifndef REPORT_REGIONS_H
#define REPORT_REGIONS_H

#include "analysis/roofline.h"
#include "report/figures.h"

/* `rows` are from roofline_rank. */
void report_regions(const struct page *page, const GArray *rows);

/* In text, the ceilings come first. */
void report_roofline(const struct page *page, const Roofline *roofline);

#endif
