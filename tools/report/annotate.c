#include "report/annotate.h"

#include "base/groups.h"
#include "base/text.h"
#include "base/units.h"

enum { MOST_LISTED_BRANCHES = 4 };

struct listing {
    const struct page *page;
    const Groups *branches; /* by line count */
    struct table *table;
    int function; /* NONE in a file's */
    const struct passage *passage;
    const Document *document;
    guint next; /* of the passage's lines */
    bool has_inlined, has_calls, has_counts;
};

static const struct annotated_line *peek(const struct listing *listing)
{
    const GArray *lines = listing->passage->lines;
    return listing->next < lines->len ? &g_array_index(lines, struct annotated_line, listing->next)
                                      : NULL;
}

/* The sum of the lines that are left, up to that one. */
static struct annotated_line take_up_to(struct listing *listing, int line)
{
    struct annotated_line sum = {.calls = UNKNOWN};
    for (; peek(listing) && peek(listing)->line <= line; listing->next++)
        annotation_add(&sum, peek(listing));
    return sum;
}

static char *describe_branches(const struct listing *listing, int line_count)
{
    int count = line_count == NONE ? 0 : groups_size(listing->branches, line_count), taken = 0;
    bool is_text = listing->page->format == TABLE_TEXT;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        int64_t times =
            profile_branch(listing->page->profile, groups_row(listing->branches, line_count, i))
                ->taken;
        taken += times > 0;
        if (is_text)
            g_string_append_printf(text, "%s%s", i ? " / " : "", units_count(times).text);
        else
            g_string_append_printf(text, "%s%" G_GINT64_FORMAT, i ? " " : "", times);
    }
    if (is_text && count > MOST_LISTED_BRANCHES)
        g_string_printf(text, "%d of %d taken", taken, count);
    return g_string_free(text, !count);
}

static void add_data(const struct listing *listing, int line, struct annotated_line figures,
                     int line_count)
{
    const Profile *profile = listing->page->profile;
    int source = listing->passage->source;
    table_add(listing->table, cell_text(listing->function == NONE
                                            ? NULL
                                            : profile_function(profile, listing->function)->name));
    table_add(listing->table,
              cell_text(source == NONE ? NULL : profile_source(profile, source)->path));
    const int64_t numbers[] = {line ? line : UNKNOWN,
                               figures.ns - figures.inlined_ns,
                               figures.inlined_ns,
                               figures.samples,
                               figures.calls,
                               line_count == NONE ? UNKNOWN
                                                  : profile_line_count(profile, line_count)->count};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        table_add(listing->table, figures_optional(numbers[i]));
}

static void add_figures(const struct listing *listing, struct annotated_line figures,
                        int line_count)
{
    figures_add_share(listing->table, listing->page, figures.ns);
    if (listing->has_inlined)
        figures_add_amount(listing->table, listing->page,
                           figures.inlined_ns ? (double)figures.inlined_ns : UNKNOWN);
    if (listing->has_calls)
        figures_add_count(listing->table, figures.calls);
    int64_t count = line_count == NONE
                        ? UNKNOWN
                        : profile_line_count(listing->page->profile, line_count)->count;
    if (listing->has_counts && count == 0)
        table_add(listing->table, cell_text("#####"));
    else if (listing->has_counts)
        figures_add_count(listing->table, count);
}

static void add_line(struct listing *listing, int line)
{
    struct annotated_line figures = take_up_to(listing, line);
    int line_count = profile_find_count(listing->page->profile, listing->passage->source, line);
    bool is_text = listing->page->format == TABLE_TEXT;
    if (is_text)
        add_figures(listing, figures, line_count);
    else
        add_data(listing, line, figures, line_count);
    g_autofree char *branches = describe_branches(listing, line_count);
    g_autofree char *text = document_line(listing->document, line, false);
    if (listing->has_counts || !is_text)
        table_add(listing->table, cell_text(branches));
    if (is_text)
        table_add(listing->table, cell_integer(line));
    table_add(listing->table, cell_text(text));
}

/* Only text is folded. */
static void add_fold(struct listing *listing, int first, int last)
{
    struct annotated_line figures = take_up_to(listing, last);
    last = listing->document ? MIN(last, document_length(listing->document)) : last;
    if (!figures.ns && (first > last || !listing->document))
        return;
    add_figures(listing, figures, NONE);
    if (listing->has_counts)
        table_add(listing->table, cell_null());
    table_add(listing->table, cell_null());
    g_autofree char *text =
        listing->document && first <= last
            ? g_strdup_printf("… %d line%s", last - first + 1, text_plural(last - first + 1))
            : g_strdup("…");
    table_add(listing->table, cell_text(text));
}

/* Where there is no text, only lines with figures are rows. INT_MAX if there are no more. */
static int next_row(const struct listing *listing, int line)
{
    const Profile *profile = listing->page->profile;
    if (listing->document && line >= 1 && line <= document_length(listing->document))
        return line;
    int next = peek(listing) ? peek(listing)->line : INT_MAX;
    int index = profile_first_count(profile, listing->passage->source, line);
    if (index < profile_count(profile, line_counts) &&
        profile_line_count(profile, index)->source == listing->passage->source)
        next = MIN(next, profile_line_count(profile, index)->line);
    return next;
}

static void add_windows(struct listing *listing)
{
    const struct passage *passage = listing->passage;
    int done = passage->extent.first - 1;
    for (guint i = 0; i < passage->windows->len; i++) {
        struct window window = g_array_index(passage->windows, struct window, i);
        if (window.first > done + 1)
            add_fold(listing, done + 1, window.first - 1);
        for (int line = window.first;
             (line = next_row(listing, line)) <= window.last && line < INT_MAX; line++)
            add_line(listing, line);
        done = window.last;
    }
    if (done < passage->extent.last)
        add_fold(listing, done + 1, passage->extent.last);
}

static void write_text(struct listing *listing)
{
    const struct passage *passage = listing->passage;
    const Profile *profile = listing->page->profile;
    int first_count = profile_first_count(profile, passage->source, 0);
    listing->has_counts = first_count < profile_count(profile, line_counts) &&
                          profile_line_count(profile, first_count)->source == passage->source;
    listing->has_calls = listing->function == NONE;
    listing->has_inlined = take_up_to(listing, INT_MAX).inlined_ns;
    listing->next = 0;
    page_remark_on(listing->page, passage->source);
    listing->table = page_begin_table(listing->page);
    figures_add_columns(
        listing->table,
        (const char *[]){
            "%", listing->page->profile->metric ? page_metric_name(listing->page) : "time", NULL},
        0);
    if (listing->has_inlined)
        table_add_column(listing->table, "inlined", true);
    if (listing->has_calls)
        table_add_column(listing->table, "calls", true);
    if (listing->has_counts)
        figures_add_columns(listing->table, (const char *[]){"count", "branches", NULL}, 0);
    figures_add_columns(listing->table, (const char *[]){"line", "", NULL}, 1);
    add_windows(listing);
    page_end_table(listing->page, listing->table);
}

static void write_passage(struct listing listing, const struct passage *passage)
{
    const struct page *page = listing.page;
    listing.passage = passage;
    listing.document = page_document(page, passage->source);
    if (page->format != TABLE_TEXT) {
        add_windows(&listing);
    } else if (passage->source == NONE) {
        bool has_lines = profile_function(page->profile, listing.function)->source != NONE;
        fprintf(page->out, "%s has no line: %s.\n",
                totals_amount(page->profile, (double)take_up_to(&listing, INT_MAX).ns).text,
                has_lines ? "it is not from samples in this function's code"
                          : "that takes code with hooks and with -g, as 'dwell compile' builds it");
    } else {
        if (listing.function != NONE &&
            passage->source != profile_function(page->profile, listing.function)->source)
            fprintf(page->out, "In %s:\n", profile_source(page->profile, passage->source)->path);
        write_text(&listing);
    }
}

void report_function_title(const struct page *page, int index, int64_t ns)
{
    const struct function *function = profile_function(page->profile, index);
    const struct costs *costs = &function->costs;
    fprintf(page->out, "\n%s", page_label(page, index));
    if (function->file)
        fprintf(page->out, "  %s:%" G_GINT64_FORMAT, function->file, MAX(function->line, 0));
    else if (function->module != NONE)
        fprintf(page->out, "  %s", profile_module(page->profile, function->module)->name);
    fprintf(page->out, "\n%s (%.1f%%) here, %s with all that it calls",
            totals_amount(page->profile, (double)ns).text,
            totals_percent(ns, page->overall.leading_ns),
            totals_amount(page->profile, (double)MAX(costs->total.cpu_ns, ns)).text);
    if (costs->calls != UNKNOWN)
        fprintf(page->out, ", %s call%s", units_count(costs->calls).text,
                text_plural(costs->calls));
    fputs("\n\n", page->out);
}

static void write_passages(struct listing listing, GArray *passages)
{
    for (guint i = 0; i < passages->len; i++)
        write_passage(listing, &g_array_index(passages, struct passage, i));
    g_array_unref(passages);
}

void report_annotated(const struct page *page, const Annotation *annotation,
                      const GArray *functions, const GArray *sources, bool folds)
{
    const Profile *profile = page->profile;
    g_autoptr(Groups) branches = groups_new(profile->branches, offsetof(struct branch, line_count),
                                            profile_count(profile, line_counts));
    bool is_text = page->format == TABLE_TEXT;
    struct listing listing = {page, branches, .table = is_text ? NULL : page_begin_table(page)};
    g_autofree char *self = page_title(page, "self"), *inlined = page_title(page, "inlined");
    if (!is_text)
        figures_add_columns(listing.table,
                            (const char *[]){"name", "file", "line", self, inlined, "samples",
                                             "calls", "count", "branches", "text", NULL},
                            0);
    for (guint i = 0; i < functions->len; i++) {
        listing.function = g_array_index(functions, int, i);
        if (is_text)
            report_function_title(page, listing.function,
                                  annotation_sum(annotation, listing.function).ns);
        write_passages(listing,
                       annotation_of_function(annotation, listing.function, folds && is_text));
    }
    listing.function = NONE;
    for (guint i = 0; i < sources->len; i++) {
        int source = g_array_index(sources, int, i);
        if (is_text)
            fprintf(page->out, "\n%s\n\n", profile_source(profile, source)->path);
        write_passages(listing, annotation_of_source(annotation, source, folds && is_text));
    }
    if (!is_text)
        page_end_table(page, listing.table);
}
