#include "report/figures.h"

#include "analysis/labels.h"
#include "base/units.h"

enum { LEAST_SHOWN_ERROR_PERCENT = 5, LEAST_SHOWN_WAIT_PERCENT = 2 };

#define COST(name, member)                   \
    {                                        \
        name, offsetof(struct costs, member) \
    }

static const struct {
    const char *name;
    size_t offset;
} cost_columns[] = {
    COST("calls", calls),
    COST("samples", samples),
    COST("self_ns", self.cpu_ns),
    COST("total_ns", total.cpu_ns),
    COST("self_wait_ns", self.wait_ns),
    COST("total_wait_ns", total.wait_ns),
    COST("self_error_ns", self.error_ns),
    COST("total_error_ns", total.error_ns),
};

struct page_text {
    GBytes *bytes;
    Document *document; /* made at first use */
    bool is_remarked_on;
};

static struct page_text *list_texts(const Profile *profile)
{
    struct page_text *texts = g_new0(struct page_text, profile->sources->len + 1);
    for (int i = 0; i < profile_count(profile, texts); i++)
        texts[profile_text(profile, i)->source].bytes = profile_text(profile, i)->bytes;
    return texts;
}

struct page_ratio {
    const struct ratio *ratio;
    int terms[2];
};

static GArray *list_ratios(const Profile *profile)
{
    GArray *ratios = g_array_new(FALSE, FALSE, sizeof(struct page_ratio));
    for (struct page_ratio shown = {.ratio = counters_ratios}; shown.ratio->name; shown.ratio++)
        if (profile_has_ratio(profile, shown.ratio, shown.terms))
            g_array_append_val(ratios, shown);
    return ratios;
}

struct page page_open(FILE *out, enum table_format format, const Profile *profile, bool full_names)
{
    struct overall overall = totals_overall(profile);
    return (struct page){.out = out,
                         .format = format,
                         .profile = profile,
                         .overall = overall,
                         .repetition = NONE,
                         .texts = list_texts(profile),
                         .ratios = list_ratios(profile),
                         .labels = format == TABLE_TEXT ? labels_for(profile, full_names) : NULL,
                         .shows_waiting =
                             !profile->metric &&
                             totals_percent(overall.time.wait_ns, MAX(overall.time.cpu_ns, 1)) >=
                                 LEAST_SHOWN_WAIT_PERCENT};
}

void page_close(struct page *page)
{
    g_clear_pointer(&page->labels, g_ptr_array_unref);
    for (int i = 0; i < profile_count(page->profile, sources); i++)
        g_clear_pointer(&page->texts[i].document, document_free);
    g_free(page->texts);
    g_array_unref(page->ratios);
}

const Document *page_document(const struct page *page, int source)
{
    struct page_text *text = source == NONE ? NULL : &page->texts[source];
    if (text && text->bytes && !text->document)
        text->document = document_new(text->bytes);
    return text ? text->document : NULL;
}

void page_remark_on(const struct page *page, int index)
{
    const struct source *source = profile_source(page->profile, index);
    if (source->remark && !page->texts[index].is_remarked_on)
        fprintf(page->out, "Note: %s %s.\n", source->path, source->remark);
    page->texts[index].is_remarked_on = true;
}

const char *page_label(const struct page *page, int function)
{
    return page->labels ? page->labels->pdata[function]
                        : profile_function(page->profile, function)->name;
}

struct table *page_begin_table(const struct page *page)
{
    return page->shared_table ? page->shared_table : table_begin(page->out, page->format);
}

void page_end_table(const struct page *page, struct table *table)
{
    if (table != page->shared_table)
        table_end(table);
}

void figures_add_columns(struct table *table, const char *const *titles, size_t words)
{
    size_t count = g_strv_length((char **)titles);
    for (size_t i = 0; i < count; i++)
        table_add_column(table, titles[i], i + words < count);
}

void figures_add_percent(struct table *table, const struct page *page, int64_t cpu_ns)
{
    struct amount amount = units_fixed(totals_percent(cpu_ns, page->overall.leading_ns), 1, "");
    table_add(table, cell_text(amount.text));
}

void figures_add_count(struct table *table, int64_t count)
{
    struct amount amount = units_count(count);
    table_add(table, cell_text(count == UNKNOWN ? NULL : amount.text));
}

void figures_add_time(struct table *table, double ns)
{
    struct amount amount = units_time(ns);
    table_add(table, cell_text(ns < 0 ? NULL : amount.text));
}

const char *page_metric_name(const struct page *page)
{
    static const char *const kinds[] = {
        [TIME_CPU] = "CPU time", [TIME_WAIT] = "waiting", [TIME_BOTH] = "CPU time and waiting"};
    return page->profile->metric ? profile_counter(page->profile, page->profile->metric - 1)->name
                                 : kinds[page->leading];
}

char *page_title(const struct page *page, const char *kind)
{
    const Profile *profile = page->profile;
    return g_strconcat(kind, "_",
                       profile->metric ? profile_counter(profile, profile->metric - 1)->name : "ns",
                       NULL);
}

void figures_add_amount(struct table *table, const struct page *page, double value)
{
    struct amount amount = totals_amount(page->profile, value);
    table_add(table, cell_text(value < 0 ? NULL : amount.text));
}

void figures_add_real(struct table *table, const struct page *page, double value)
{
    struct amount amount = units_real(value);
    if (value < 0)
        table_add(table, cell_null());
    else
        table_add(table, page->format == TABLE_TEXT ? cell_text(amount.text) : cell_real(value));
}

void figures_add_duration(struct table *table, const struct page *page, int64_t ns)
{
    if (page->format == TABLE_TEXT)
        figures_add_time(table, (double)ns);
    else
        table_add(table, figures_optional(ns));
}

void figures_add_number(struct table *table, const struct page *page, int64_t count)
{
    if (page->format == TABLE_TEXT)
        figures_add_count(table, count);
    else
        table_add(table, figures_optional(count));
}

/* Deep rows state their depth, and are indented no further. */
void figures_add_indented(struct table *table, int depth, const char *text)
{
    enum { DEEPEST_INDENT = 40 };
    g_autofree char *indented =
        depth > DEEPEST_INDENT ? g_strdup_printf("%*s(%d) %s", 2 * DEEPEST_INDENT, "", depth, text)
                               : g_strdup_printf("%*s%s", 2 * depth, "", text);
    table_add(table, cell_text(indented));
}

char *figures_place(const struct page *page, int source, int line)
{
    g_autofree char *name =
        source == NONE ? NULL : g_path_get_basename(profile_source(page->profile, source)->path);
    return name ? g_strdup_printf("%s:%d", name, line) : NULL;
}

void figures_add_share(struct table *table, const struct page *page, int64_t ns)
{
    if (ns)
        figures_add_percent(table, page, ns);
    else
        table_add(table, cell_null());
    figures_add_amount(table, page, ns ? (double)ns : UNKNOWN);
}

void figures_add_cpu_time(struct table *table, const struct page *page, struct times times)
{
    figures_add_amount(table, page, (double)times.cpu_ns);
    double percent = page->profile->metric ? 0 : totals_percent(times.error_ns, times.cpu_ns);
    char text[16] = "";
    if (percent >= 99.5)
        g_strlcpy(text, "est.", sizeof text);
    else if (percent >= LEAST_SHOWN_ERROR_PERCENT)
        g_stpcpy(g_stpcpy(text, "±"), units_fixed(percent, 0, "%").text);
    table_add(table, cell_text(text));
}

void figures_add_caller_time(struct table *table, const struct page *page, struct times times)
{
    if (profile_count(page->profile, runs) && profile_run(page->profile, 0)->has_estimated_callers)
        times.error_ns = times.cpu_ns;
    figures_add_cpu_time(table, page, times);
}

struct cell figures_optional(int64_t number)
{
    return number == UNKNOWN ? cell_null() : cell_integer(number);
}

static bool shows_counter(const struct page *page, int counter)
{
    return page->format != TABLE_TEXT || page->profile->metric != counter + 1;
}

static void add_counter_column(struct table *table, const struct page *page, const char *kind,
                               const char *name)
{
    g_autofree char *title = g_strconcat(kind, "_", name, NULL);
    table_add_column(table, page->format == TABLE_TEXT ? name : title, true);
}

void figures_add_counter_columns(struct table *table, const struct page *page, const char *kind)
{
    for (int i = 0; i < profile_count(page->profile, counters); i++)
        if (shows_counter(page, i))
            add_counter_column(table, page, kind, profile_counter(page->profile, i)->name);
    for (guint i = 0; i < page->ratios->len; i++)
        add_counter_column(table, page, kind,
                           g_array_index(page->ratios, struct page_ratio, i).ratio->name);
}

void figures_add_counters(struct table *table, const struct page *page, const int64_t *counts)
{
    for (int i = 0; i < profile_count(page->profile, counters); i++) {
        struct amount amount = units_events((double)counts[i]);
        if (shows_counter(page, i))
            table_add(table, page->format == TABLE_TEXT ? cell_text(amount.text)
                                                        : cell_integer(counts[i]));
    }
    for (guint i = 0; i < page->ratios->len; i++) {
        const struct page_ratio *shown = &g_array_index(page->ratios, struct page_ratio, i);
        figures_add_real(table, page, totals_ratio(shown->ratio, shown->terms, counts));
    }
}

void figures_add_cost_columns(struct table *table, const struct page *page)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cost_columns); i++)
        table_add_column(table, cost_columns[i].name, true);
    figures_add_counter_columns(table, page, "self");
    figures_add_counter_columns(table, page, "total");
}

void figures_add_costs(struct table *table, const struct page *page, const struct costs *costs)
{
    struct costs stored = {costs->calls, costs->samples, times_exchange(page->profile, costs->self),
                           times_exchange(page->profile, costs->total)};
    for (size_t i = 0; i < G_N_ELEMENTS(cost_columns); i++)
        table_add(table,
                  figures_optional(G_STRUCT_MEMBER(int64_t, &stored, cost_columns[i].offset)));
    figures_add_counters(table, page, stored.self.counts);
    figures_add_counters(table, page, stored.total.counts);
}
