/* The file has a line for each record: "file PATH", "note TEXT", both with C's escapes; or the
 * numbers of a line of the last file: its own, its count and its branches'. The last is "end". */
#include "import/coverage/coverage.h"

#include <string.h>

#include "base/file.h"

#define FILE_MARK "file "
#define NOTE_MARK "note "

enum { MOST_MEBIBYTES = 64 };

static int compare_paths(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return strcmp(a, b);
}

static int compare_numbers(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

static void free_line(gpointer data)
{
    struct covered_line *line = data;
    g_array_unref(line->branches);
    g_free(line);
}

Coverage *coverage_new(void)
{
    Coverage *coverage = g_new(Coverage, 1);
    coverage->files = g_tree_new_full(compare_paths, NULL, g_free, (GDestroyNotify)g_tree_unref);
    coverage->notes = g_ptr_array_new_with_free_func(g_free);
    return coverage;
}

void coverage_free(Coverage *coverage)
{
    g_tree_unref(coverage->files);
    g_ptr_array_unref(coverage->notes);
    g_free(coverage);
}

GTree *coverage_file(Coverage *coverage, const char *path)
{
    GTree *file = g_tree_lookup(coverage->files, path);
    if (!file)
        g_tree_insert(coverage->files, g_strdup(path),
                      file = g_tree_new_full(compare_numbers, NULL, NULL, free_line));
    return file;
}

/* Threads that race for a counter can make gcov's arithmetic negative. */
static void add_count(gint64 *sum, gint64 more)
{
    *sum += CLAMP(more, 0, G_MAXINT64 - *sum);
}

struct covered_line *coverage_add_line(GTree *file, int number, gint64 count)
{
    number = MAX(number, 0);
    struct covered_line *line = g_tree_lookup(file, GINT_TO_POINTER(number));
    if (!line) {
        line = g_new(struct covered_line, 1);
        *line = (struct covered_line){number, 0, g_array_new(FALSE, TRUE, sizeof(gint64))};
        g_tree_insert(file, GINT_TO_POINTER(number), line);
    }
    add_count(&line->count, count);
    return line;
}

static gboolean merge_line(G_GNUC_UNUSED gpointer key, gpointer value, gpointer file)
{
    const struct covered_line *more = value;
    GArray *branches = coverage_add_line(file, more->line, more->count)->branches;
    guint first = branches->len == more->branches->len ? 0 : branches->len;
    g_array_set_size(branches, first + more->branches->len);
    for (guint i = 0; i < more->branches->len; i++)
        add_count(&g_array_index(branches, gint64, first + i),
                  g_array_index(more->branches, gint64, i));
    return FALSE;
}

void coverage_merge_file(GTree *file, GTree *more)
{
    g_tree_foreach(more, merge_line, file);
}

static gboolean merge_file(gpointer path, gpointer lines, gpointer coverage)
{
    coverage_merge_file(coverage_file(coverage, path), lines);
    return FALSE;
}

void coverage_merge(Coverage *coverage, const Coverage *more)
{
    g_tree_foreach(more->files, merge_file, coverage);
}

static gboolean write_line(G_GNUC_UNUSED gpointer key, gpointer value, gpointer out)
{
    const struct covered_line *line = value;
    g_string_append_printf(out, "%d %" G_GINT64_FORMAT, line->line, line->count);
    for (guint i = 0; i < line->branches->len; i++)
        g_string_append_printf(out, " %" G_GINT64_FORMAT, g_array_index(line->branches, gint64, i));
    g_string_append_c(out, '\n');
    return FALSE;
}

static void write_text(GString *out, const char *mark, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(out, "%s%s\n", mark, escaped);
}

static gboolean write_file(gpointer path, gpointer lines, gpointer out)
{
    write_text(out, FILE_MARK, path);
    g_tree_foreach(lines, write_line, out);
    return FALSE;
}

bool coverage_write(const Coverage *coverage, const char *path, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < coverage->notes->len; i++)
        write_text(out, NOTE_MARK, coverage->notes->pdata[i]);
    g_tree_foreach(coverage->files, write_file, out);
    g_string_append(out, "end\n");
    return g_file_set_contents(path, out->str, (gssize)out->len, error);
}

static bool read_line(GTree *file, char *record)
{
    gint64 number, count;
    if (!file || !g_ascii_string_to_signed(strsep(&record, " "), 10, 0, INT_MAX, &number, NULL) ||
        !record || !g_ascii_string_to_signed(strsep(&record, " "), 10, 0, G_MAXINT64, &count, NULL))
        return false;
    GArray *branches = coverage_add_line(file, (int)number, count)->branches;
    while (record &&
           g_ascii_string_to_signed(strsep(&record, " "), 10, 0, G_MAXINT64, &count, NULL))
        g_array_append_val(branches, count);
    return !record;
}

/* GLib complains of an escape that is cut short. */
static char *read_text(const char *escaped)
{
    g_autofree char *padded = g_strconcat(escaped, " ", NULL);
    char *text = g_strcompress(padded);
    text[MAX(strlen(text), 1) - 1] = '\0';
    return text;
}

/* Returns whether it got to the end. */
static bool read_records(Coverage *coverage, char *text)
{
    GTree *file = NULL;
    for (char *record; (record = strsep(&text, "\r\n")) && strcmp(record, "end") != 0;) {
        if (!text)
            return false;
        if (g_str_has_prefix(record, NOTE_MARK)) {
            g_ptr_array_add(coverage->notes, read_text(record + strlen(NOTE_MARK)));
        } else if (g_str_has_prefix(record, FILE_MARK)) {
            g_autofree char *path = read_text(record + strlen(FILE_MARK));
            file = coverage_file(coverage, path);
        } else if (*record && !read_line(file, record)) {
            return false;
        }
    }
    return true;
}

Coverage *coverage_read(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    Coverage *coverage = coverage_new();
    GBytes *bytes = file_read(path, MOST_MEBIBYTES, NULL);
    g_autofree char *text = bytes ? g_bytes_unref_to_data(bytes, &(gsize){0}) : NULL;
    if (!text || !read_records(coverage, text))
        g_ptr_array_add(
            coverage->notes,
            g_strdup_printf("%s is damaged or over 64 MiB, so line counts are missing.", path));
    return coverage;
}
