/* The parts of reports. `functions` holds indices, in the order in which they are wanted. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "analysis/tree.h"
#include "report/figures.h"

/* When the run started, in local time. */
char *report_date(const Profile *profile);

/* What ran, how its time adds up, and what the reader should know, if the format is text. */
void report_heading(const struct page *page);

/* The heading and an empty line, if the format is text. */
void report_introduce(const struct page *page);

/* The title of a part, between empty lines, if the format is text. */
void report_title(const struct page *page, const char *title);

/* Text: only how the time adds up. */
void report_sums(const struct page *page);

/* Text: what `time` would say, the hottest functions, and what dwell cost. */
void report_summary(const struct page *page);

void report_flat(const struct page *page, const GArray *functions);

/* In CSV and JSON, the arcs that start or end at the functions. */
void report_graph(const struct page *page, const GArray *functions);

void report_tree(const struct page *page, const struct tree *tree, bool bottom_up);

void report_latency(const struct page *page, const GArray *functions);

/* Needs the profile's lines. `top` limits them, unless it is zero. */
void report_lines(const struct page *page, const bool *chosen, guint top);

/* `sources` tells which to show. */
void report_coverage(const struct page *page, const bool *sources);

/* `top` limits the functions or the locks, unless it is zero. */
void report_waits(const struct page *page, const bool *chosen, guint top);
void report_locks(const struct page *page, const bool *chosen, guint top);

/* The profile's events, each indented or else with its whole stack. */
void report_events(const struct page *page, bool with_paths);

/* The arguments tell which threads and processes to show. */
void report_tasks(const struct page *page, const bool *threads, const bool *processes);

/* One JSON object with the run, its notes, the flat profile and the arcs. */
void report_whole_json(const struct page *page, const GArray *flat, const GArray *graph);

/* Text: dwell's cost, and the tiny functions that cause most of it. */
void report_tiny(const struct page *page);

#endif
