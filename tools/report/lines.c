/* Time by line, and coverage by file. */
#include "analysis/lines.h"

#include <string.h>

#include "analysis/labels.h"
#include "base/text.h"
#include "base/units.h"
#include "report/report.h"

enum { LONGEST_EXCERPT = 72 };

static int64_t count_of(const Profile *profile, const struct line *line)
{
    int index = profile_find_count(profile, line->source, line->line);
    return index == NONE ? UNKNOWN : profile_line_count(profile, index)->count;
}

static void add_data(struct table *table, const Profile *profile, const struct line *line)
{
    table_add(table, cell_integer(profile_function_id(profile, line->function)));
    table_add(table, cell_text(profile_function(profile, line->function)->name));
    table_add(
        table,
        cell_text(line->inlining == NONE ? NULL : profile_inlining(profile, line->inlining)->name));
    table_add(table,
              cell_text(line->source == NONE ? NULL : profile_source(profile, line->source)->path));
    const int64_t figures[] = {line->line ? line->line : UNKNOWN, line->ns, line->error_ns,
                               line->samples, count_of(profile, line)};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_add(table, figures_optional(figures[i]));
}

/* "saxpy in solve", where the one was inlined into the other. */
static char *name_of(const struct page *page, const struct line *line)
{
    const char *label = page_label(page, line->function);
    const char *inlined =
        line->inlining == NONE ? NULL : profile_inlining(page->profile, line->inlining)->name;
    if (!inlined ||
        g_str_has_prefix(profile_function(page->profile, line->function)->name, inlined))
        return g_strdup(label);
    g_autofree char *bare = labels_bare(inlined);
    return g_strconcat(bare, " in ", label, NULL);
}

static void add_text(struct table *table, const struct page *page, const struct line *line)
{
    figures_add_cpu_time(table, page,
                         (struct times){.cpu_ns = line->ns, .error_ns = line->error_ns});
    if (profile_count(page->profile, line_counts))
        figures_add_count(table, count_of(page->profile, line));
    g_autofree char *place = figures_place(page, line->source, line->line);
    g_autofree char *name = name_of(page, line);
    g_autofree char *text = document_line(page_document(page, line->source), line->line, false);
    if (text)
        text_cut(g_strstrip(text), LONGEST_EXCERPT);
    table_add(table, cell_text(place));
    table_add(table, cell_text(name));
    table_add(table, cell_text(text));
}

static void add_columns(struct table *table, const struct page *page)
{
    if (page->format != TABLE_TEXT) {
        g_autofree char *self = page_title(page, "self"), *error = page_title(page, "self_error");
        figures_add_columns(table,
                            (const char *[]){"function_id", "name", "inlined", "file", "line", self,
                                             error, "samples", "count", NULL},
                            0);
        return;
    }
    figures_add_columns(table, (const char *[]){"%", "cum%", "self", "", NULL}, 0);
    if (profile_count(page->profile, line_counts))
        table_add_column(table, "count", true);
    figures_add_columns(table, (const char *[]){"line", "function", "source", NULL}, 3);
}

void report_lines(const struct page *page, const bool *chosen, guint top)
{
    const Profile *profile = page->profile;
    g_autofree bool *is_shown = g_new0(bool, profile->sources->len + 1);
    struct table *table = page_begin_table(page);
    add_columns(table, page);
    int64_t cumulative_ns = 0;
    for (guint i = 0, rows = 0; i < profile->lines->len && (!top || rows < top); i++) {
        const struct line *line = profile_line(profile, (int)i);
        if (!line->ns || !chosen[line->function])
            continue;
        rows++;
        if (page->format != TABLE_TEXT) {
            add_data(table, profile, line);
            continue;
        }
        calls_add(&cumulative_ns, line->ns);
        figures_add_percent(table, page, line->ns);
        figures_add_percent(table, page, cumulative_ns);
        add_text(table, page, line);
        is_shown[line->source == NONE ? (int)profile->sources->len : line->source] = true;
    }
    page_end_table(page, table);
    for (int i = 0; i < profile_count(profile, sources); i++)
        if (is_shown[i])
            page_remark_on(page, i);
}

/* Short of all, it never reads 100. */
static void add_part(struct table *table, int64_t part, int64_t whole)
{
    char percent[16], counts[80];
    g_snprintf(percent, sizeof percent, "%.1f",
               MIN(totals_percent(part, whole), part < whole ? 99.9 : 100));
    g_snprintf(counts, sizeof counts, "%s/%s", units_count(part).text, units_count(whole).text);
    table_add(table, cell_text(whole ? percent : NULL));
    table_add(table, cell_text(whole ? counts : NULL));
}

void report_coverage(const struct page *page, const bool *sources)
{
    bool is_text = page->format == TABLE_TEXT;
    g_autoptr(GArray) files = lines_coverage(page->profile, sources);
    struct table *table = page_begin_table(page);
    figures_add_columns(
        table,
        is_text
            ? (const char *[]){"%", "lines run", "%", "branches taken", "file", NULL}
            : (const char *[]){"lines_run", "lines", "branches_taken", "branches", "file", NULL},
        1);
    for (guint i = 0; i < files->len - (!is_text || files->len == 2); i++) {
        const struct file_coverage *file = &g_array_index(files, struct file_coverage, i);
        const int64_t parts[][2] = {{file->lines_run, file->lines},
                                    {file->branches_taken, file->branches}};
        for (size_t j = 0; j < G_N_ELEMENTS(parts); j++) {
            if (is_text) {
                add_part(table, parts[j][0], parts[j][1]);
                continue;
            }
            table_add(table, cell_integer(parts[j][0]));
            table_add(table, cell_integer(parts[j][1]));
        }
        table_add(table, cell_text(file->source == NONE
                                       ? "all"
                                       : profile_source(page->profile, file->source)->path));
    }
    page_end_table(page, table);
}
