/* The sections that have counts alone: their list, and annotated source. */
#include <string.h>

#include "report/gprof/gprof.h"

enum { MARGIN = 16 };

/* The entries of one line, together. */
struct counted_line {
    int line;
    int64_t count; /* UNKNOWN if none of them has one */
};

static int64_t count_of(const Flow *flow, int index)
{
    const struct classic_entry *entry = classic_entry(flow->classic, index);
    return entry->is_function ? flow_node(flow, index)->calls : entry->count;
}

/* Those with no file come first. */
static int compare_places(gconstpointer a, gconstpointer b, gpointer classic)
{
    const struct classic_entry *first = classic_entry(classic, *(const int *)a),
                               *second = classic_entry(classic, *(const int *)b);
    if (first->file != second->file)
        return g_strcmp0(first->file, second->file);
    if (first->line != second->line)
        return first->line - second->line;
    return (first->address > second->address) - (first->address < second->address);
}

static GArray *chosen_by_place(const Flow *flow, const guint8 *verdicts)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)flow->classic->entries->len; i++)
        if (verdict_passes(verdicts[i]))
            g_array_append_val(entries, i);
    g_array_sort_with_data(entries, compare_places, (gpointer)flow->classic);
    return entries;
}

void gprof_counts(struct gprof_page *page, const Flow *flow, const guint8 *verdicts)
{
    gprof_begin_section(page);
    g_autoptr(GArray) entries = chosen_by_place(flow, verdicts);
    for (guint i = 0; i < entries->len; i++) {
        const struct classic_entry *entry =
            classic_entry(flow->classic, g_array_index(entries, int, i));
        int64_t count = MAX(count_of(flow, g_array_index(entries, int, i)), 0);
        if (!count && !page->style.shows_unused)
            continue;
        gprof_write_text(page->out, entry->file ? entry->file : "<unknown>");
        fprintf(page->out, ":%d: (", entry->line);
        gprof_write_text(page->out, entry->symbol);
        fprintf(page->out, ":0x%" G_GINT64_MODIFIER "x) %" G_GINT64_FORMAT " executions\n",
                entry->address, count);
    }
}

GPtrArray *gprof_sources(const struct gprof_page *page, const Flow *flow, const guint8 *verdicts)
{
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) chosen = chosen_by_place(flow, verdicts);
    const int *entries = (const int *)chosen->data;
    for (guint first = 0, end = 0; first < chosen->len; first = end) {
        const char *file = classic_entry(flow->classic, entries[first])->file;
        bool is_wanted = page->style.shows_unused;
        for (; end < chosen->len && classic_entry(flow->classic, entries[end])->file == file; end++)
            is_wanted |= count_of(flow, entries[end]) > 0;
        if (file && is_wanted)
            g_ptr_array_add(files, g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)),
                                                       entries + first, end - first));
    }
    return files;
}

/* A line's own count has the calls of the function that starts there. */
static GArray *count_lines(const Flow *flow, const GArray *entries)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct counted_line));
    for (guint i = 0; i < entries->len;) {
        int line = classic_entry(flow->classic, g_array_index(entries, int, i))->line;
        int64_t calls = UNKNOWN, runs = UNKNOWN;
        for (const struct classic_entry *entry;
             i < entries->len &&
             (entry = classic_entry(flow->classic, g_array_index(entries, int, i)))->line == line;
             i++)
            calls_add(entry->is_function ? &calls : &runs,
                      count_of(flow, g_array_index(entries, int, i)));
        if (line)
            g_array_append_vals(lines, &(struct counted_line){line, runs == UNKNOWN ? calls : runs},
                                1);
    }
    return lines;
}

/* Returns how many lines got a count. */
static int write_lines(const struct gprof_page *page, const GArray *lines, const Document *document)
{
    const struct counted_line *all = (const struct counted_line *)lines->data;
    guint next = 0;
    int64_t latest = 0;
    int counted = 0;
    for (int number = 1; number <= document_length(document); number++) {
        const struct counted_line *line =
            next < lines->len && all[next].line == number ? &all[next++] : NULL;
        char margin[32] = "";
        if (line && (line->count != UNKNOWN || page->style.counts_all_lines)) {
            latest = line->count == UNKNOWN ? latest : line->count;
            counted++;
            if (latest < page->style.least_count)
                g_strlcpy(margin, "##### -> ", sizeof margin);
            else
                g_snprintf(margin, sizeof margin, "%" G_GINT64_FORMAT " -> ", latest);
        }
        g_autofree char *text = document_line(document, number, true);
        fprintf(page->out, "%*s%s\n", MARGIN, margin, text);
    }
    return counted;
}

static int most_first(gconstpointer a, gconstpointer b)
{
    const struct counted_line *first = a, *second = b;
    return (first->count < second->count) - (first->count > second->count);
}

static void write_top_lines(const struct gprof_page *page, GArray *lines)
{
    fprintf(page->out, "\n\nTop %d Lines:\n\n     Line      Count\n\n", page->style.table_length);
    g_array_sort(lines, most_first);
    for (guint i = 0; i < MIN(lines->len, (guint)page->style.table_length); i++) {
        const struct counted_line *line = &g_array_index(lines, struct counted_line, i);
        if (line->count > 0)
            fprintf(page->out, "%9d %10" G_GINT64_FORMAT "\n", line->line, line->count);
    }
}

void gprof_source(struct gprof_page *page, const Flow *flow, const GArray *entries,
                  const Document *document, bool has_title)
{
    if (has_title) {
        gprof_begin_section(page);
        fputs("*** File ", page->out);
        gprof_write_text(page->out,
                         classic_entry(flow->classic, *(const int *)entries->data)->file);
        fputs(":\n", page->out);
    }
    g_autoptr(GArray) lines = count_lines(flow, entries);
    int counted = write_lines(page, lines, document);
    if (page->style.table_length > 0)
        write_top_lines(page, lines);
    int64_t total = 0;
    for (guint i = 0; i < lines->len; i++)
        calls_add(&total, g_array_index(lines, struct counted_line, i).count);
    fprintf(page->out,
            "\nExecution Summary:\n\n"
            "%9u   Executable lines in this file\n"
            "%9d   Lines executed\n"
            "%9.2f   Percent of the file executed\n\n"
            "%9" G_GINT64_FORMAT "   Total number of line executions\n"
            "%9.2f   Average executions per line\n",
            lines->len, counted, lines->len ? 100.0 * counted / lines->len : 100, total,
            (double)total / MAX(lines->len, 1));
}
