/* What the sections share. Those that write return how many bytes. */
#include <string.h>

#include "base/text.h"
#include "report/gprof/gprof.h"

void gprof_begin_section(struct gprof_page *page)
{
    if (page->has_begun)
        fputs("\f\n", page->out);
    page->has_begun = true;
}

int gprof_write_text(FILE *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    fputs(printable, out);
    return (int)strlen(printable);
}

int gprof_write_file(const struct gprof_page *page, const char *path)
{
    const char *slash = page->style.shows_paths ? NULL : strrchr(path, '/');
    return gprof_write_text(page->out, slash ? slash + 1 : path);
}

int gprof_write_name(const struct gprof_page *page, const Classic *classic, int index)
{
    const struct classic_entry *entry = classic_entry(classic, index);
    int size = gprof_write_text(page->out, entry->name ? entry->name : entry->symbol);
    if (!entry->file || !(classic->is_by_line || page->style.shows_places))
        return size;
    size += fprintf(page->out, " (");
    size += gprof_write_file(page, entry->file);
    size += fprintf(page->out, ":%d", entry->line);
    if (classic->is_by_line)
        size += fprintf(page->out, " @ %" G_GINT64_MODIFIER "x", entry->address);
    return size + fprintf(page->out, ")");
}
