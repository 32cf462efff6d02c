#include "report/regions.h"

#include "base/text.h"

static const char *name_of(const struct page *page, const struct region *region)
{
    return profile_function(page->profile, region->function)->name;
}

static void add_rates(struct table *table, const struct page *page, struct rates rates)
{
    figures_add_real(table, page, rates.gflops);
    figures_add_real(table, page, rates.gigabytes_per_s);
    figures_add_real(table, page, rates.intensity);
}

static void add_rate_columns(struct table *table, const struct page *page)
{
    figures_add_columns(table,
                        page->format == TABLE_TEXT
                            ? (const char *[]){"GFLOP/s", "GB/s", "flops/byte", NULL}
                            : (const char *[]){"gflops", "gigabytes_per_s", "intensity", NULL},
                        0);
}

static void write_data(const struct page *page, const GArray *rows, struct table *table)
{
    figures_add_columns(table,
                        (const char *[]){"name", "thread_id", "calls", "total_ns", "elapsed_ns",
                                         "workers", "flops", "bytes", NULL},
                        0);
    add_rate_columns(table, page);
    figures_add_counter_columns(table, page, "total");
    for (guint i = 0; i < rows->len; i++) {
        const struct region *region = profile_region(page->profile, g_array_index(rows, int, i));
        table_add(table, cell_text(name_of(page, region)));
        const int64_t figures[] = {region->thread == NONE ? UNKNOWN : region->thread + 1,
                                   region->calls, region->total_ns, region->elapsed_ns,
                                   region->workers};
        for (size_t j = 0; j < G_N_ELEMENTS(figures); j++)
            table_add(table, figures_optional(figures[j]));
        figures_add_real(table, page, region->flops);
        figures_add_real(table, page, region->bytes);
        add_rates(table, page, roofline_rates(region));
        figures_add_counters(table, page, region->counts);
    }
}

static char *label_of(const struct page *page, const struct region *region)
{
    if (region->thread == NONE)
        return g_strdup(name_of(page, region));
    int64_t rank = profile_rank_of(page->profile, region->thread);
    return rank == UNKNOWN ? g_strdup_printf("  thread %d", region->thread + 1)
                           : g_strdup_printf("  thread %d, of rank %" G_GINT64_FORMAT,
                                             region->thread + 1, rank);
}

/* Returns whether any has work. */
static bool write_text(const struct page *page, const GArray *rows, struct table *table)
{
    bool has_work = false, has_threads = false;
    for (guint i = 0; i < rows->len; i++) {
        const struct region *region = profile_region(page->profile, g_array_index(rows, int, i));
        has_work |= region->flops >= 0 || region->bytes >= 0;
        has_threads |= region->elapsed_ns != region->total_ns;
    }
    figures_add_columns(
        table,
        (const char *[]){"calls", "per call", "elapsed", has_threads ? "all threads" : NULL, NULL},
        0);
    if (has_work)
        add_rate_columns(table, page);
    figures_add_counter_columns(table, page, "total");
    table_add_column(table, "region", false);
    for (guint i = 0; i < rows->len; i++) {
        const struct region *region = profile_region(page->profile, g_array_index(rows, int, i));
        figures_add_count(table, region->calls);
        figures_add_time(table, region->calls ? (double)region->total_ns / (double)region->calls
                                              : UNKNOWN);
        figures_add_time(table, (double)region->elapsed_ns);
        if (has_threads)
            figures_add_time(table, region->thread == NONE ? (double)region->total_ns : UNKNOWN);
        if (has_work)
            add_rates(table, page, roofline_rates(region));
        figures_add_counters(table, page, region->counts);
        g_autofree char *label = label_of(page, region);
        table_add(table, cell_text(label));
    }
    return has_work;
}

void report_regions(const struct page *page, const GArray *rows)
{
    struct table *table = page_begin_table(page);
    bool lacks_work = false;
    if (page->format == TABLE_TEXT)
        lacks_work = !write_text(page, rows, table);
    else
        write_data(page, rows, table);
    page_end_table(page, table);
    if (lacks_work)
        fputs("\nFor GFLOP/s and GB/s, call dwell_region_work, or use 'dwell run --counters "
              "flops,memory'.\n",
              page->out);
}

static void write_ceilings(const struct page *page, const struct ceilings *ceilings)
{
    fprintf(page->out,
            "With %d thread%s, this machine reaches %s GFLOP/s (%s in single precision),\nand in a "
            "triad",
            ceilings->threads, text_plural(ceilings->threads),
            units_real(ceilings->gflops[PRECISION_DOUBLE]).text,
            units_real(ceilings->gflops[PRECISION_SINGLE]).text);
    for (int i = 0; i < ceilings->levels; i++)
        fprintf(page->out, "%s %s%s from %s", i ? "," : "",
                units_real(ceilings->gigabytes_per_s[i]).text, i ? "" : " GB/s",
                roofline_level_name(ceilings, i));
    fprintf(page->out, ".\nThe ridge is at %s flops/byte.\n\n",
            units_real(ceilings->gflops[PRECISION_DOUBLE] /
                       ceilings->gigabytes_per_s[ceilings->levels - 1])
                .text);
}

static void add_placing(struct table *table, const struct page *page, const struct placing *placing,
                        const struct ceilings *ceilings)
{
    const char *level = roofline_level_name(ceilings, placing->level);
    const char *bound = roofline_bound_name(placing);
    add_rates(table, page, placing->rates);
    figures_add_real(table, page, placing->roof_gflops);
    figures_add_real(table, page, placing->percent);
    table_add(table, cell_integer(ceilings->threads));
    if (page->format == TABLE_TEXT) {
        bool is_cached = placing->is_memory_bound && placing->level + 1 < ceilings->levels;
        g_autofree char *text = g_strconcat(bound, is_cached ? " (" : NULL, level, ")", NULL);
        table_add(table, cell_text(text));
    } else {
        figures_add_real(table, page, ceilings->gflops[placing->precision]);
        figures_add_real(table, page, ceilings->gigabytes_per_s[placing->level]);
        table_add(table, cell_text(level));
        table_add(table, cell_text(bound));
    }
    table_add(table, cell_text(name_of(page, profile_region(page->profile, placing->region))));
}

void report_roofline(const struct page *page, const Roofline *roofline)
{
    const struct ceilings *ceilings = (const struct ceilings *)roofline->ceilings->data;
    for (guint i = 0; page->format == TABLE_TEXT && i < roofline->ceilings->len; i++)
        write_ceilings(page, &ceilings[i]);
    struct table *table = page_begin_table(page);
    add_rate_columns(table, page);
    figures_add_columns(
        table,
        page->format == TABLE_TEXT
            ? (const char *[]){"roof", "% of roof", "threads", "bound by", "region", NULL}
            : (const char *[]){"roof_gflops", "roof_percent", "threads", "peak_gflops",
                               "peak_gigabytes_per_s", "level", "bound", "name", NULL},
        2);
    for (guint i = 0; i < roofline->placings->len; i++) {
        const struct placing *placing = &g_array_index(roofline->placings, struct placing, i);
        add_placing(table, page, placing, &ceilings[placing->ceilings]);
    }
    page_end_table(page, table);
}
