/* The columns that all reports share. */
#ifndef REPORT_FIGURES_H
#define REPORT_FIGURES_H

#include "analysis/totals.h"
#include "base/document.h"
#include "base/table.h"
#include "base/units.h"

/* What every part of a report needs. */
struct page {
    FILE *out;
    enum table_format format;
    const Profile *profile;
    struct overall overall;
    int repetition; /* that is being shown; or NONE for all */
    GPtrArray *labels;
    struct page_text *texts;    /* by source */
    GArray *ratios;             /* of counters, that the profile has */
    bool shows_waiting;         /* in text, only where there is enough to matter */
    enum time_kind leading;     /* what stands in the place of CPU time */
    struct table *shared_table; /* that the parts of a split report go into, for CSV and JSON */
};

struct page page_open(FILE *out, enum table_format format, const Profile *profile, bool full_names);
void page_close(struct page *page);

struct table *page_begin_table(const struct page *page);
void page_end_table(const struct page *page, struct table *table);

/* Short in text. */
const char *page_label(const struct page *page, int function);

/* Null for NONE, and for a source that has no text. */
const Document *page_document(const struct page *page, int source);

/* Text: says once why a source has no text, or why that may mislead. */
void page_remark_on(const struct page *page, int source);

/* What totals_amount gives, for people. */
const char *page_metric_name(const struct page *page);

/* The title of a column of data that has such amounts: "self_ns", or "self_page_faults". */
char *page_title(const struct page *page, const char *kind);

/* Titles ended by null. All but the last `words` are columns of figures. */
void figures_add_columns(struct table *table, const char *const *titles, size_t words);

/* For text. */
void figures_add_percent(struct table *table, const struct page *page, int64_t cpu_ns);
void figures_add_count(struct table *table, int64_t count);
void figures_add_time(struct table *table, double ns); /* blank if it is negative */
void figures_add_amount(struct table *table, const struct page *page, double value); /* the same */
void figures_add_indented(struct table *table, int depth, const char *text);

/* "solve.c:12"; null for NONE. */
char *figures_place(const struct page *page, int source, int line);

/* Two cells: the percentage and the time, or blanks for none. */
void figures_add_share(struct table *table, const struct page *page, int64_t ns);

/* Two cells: the CPU time, and its error where that is worth knowing. */
void figures_add_cpu_time(struct table *table, const struct page *page, struct times times);

/* The same for a time that depends on who called whom, which some profiles only estimate. */
void figures_add_caller_time(struct table *table, const struct page *page, struct times times);

/* For any format. */
void figures_add_duration(struct table *table, const struct page *page, int64_t ns);
void figures_add_number(struct table *table, const struct page *page, int64_t count);

/* For CSV and JSON, under the names that the views have. */
void figures_add_cost_columns(struct table *table, const struct page *page);
void figures_add_costs(struct table *table, const struct page *page, const struct costs *costs);

/* For any format: the profile's counters, and their ratios. Text leaves out the metric, and its
 * titles lack the `kind`, "self" or "total". */
void figures_add_counter_columns(struct table *table, const struct page *page, const char *kind);
void figures_add_counters(struct table *table, const struct page *page, const int64_t *counts);

/* To three digits in text; blank if it is negative. */
void figures_add_real(struct table *table, const struct page *page, double value);
struct cell figures_optional(int64_t number);

#endif
