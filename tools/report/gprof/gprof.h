/* GNU gprof's layout, column for column. */
#ifndef REPORT_GPROF_GPROF_H
#define REPORT_GPROF_GPROF_H

#include <stdio.h>

#include "analysis/flow.h"
#include "base/document.h"

struct gprof_style {
    bool is_brief;
    bool shows_unused;
    bool shows_paths;
    bool shows_places; /* after every name */
    bool counts_all_lines;
    int width;
    int table_length;
    int64_t least_count;
};

struct gprof_page {
    FILE *out;
    struct gprof_style style;
    bool is_measured; /* callers' times are */
    bool has_begun;
};

void gprof_flat(struct gprof_page *page, const Flow *flow);

/* With its index. */
void gprof_graph(struct gprof_page *page, const Flow *flow);

/* `verdicts` are those of symspec.h, by entry. */
void gprof_counts(struct gprof_page *page, const Flow *flow, const guint8 *verdicts);

/* An array of the chosen entries for each source file that is worth annotating. */
GPtrArray *gprof_sources(const struct gprof_page *page, const Flow *flow, const guint8 *verdicts);

/* One of those. A file of its own has no title. */
void gprof_source(struct gprof_page *page, const Flow *flow, const GArray *entries,
                  const Document *document, bool has_title);

/* For the parts above. */
void gprof_begin_section(struct gprof_page *page);
int gprof_write_text(FILE *out, const char *text);
int gprof_write_file(const struct gprof_page *page, const char *path);
int gprof_write_name(const struct gprof_page *page, const Classic *classic, int entry);

#endif
