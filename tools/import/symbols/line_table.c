/* The part of sources.h that reads line tables. */
#include "import/symbols/units.h"

/* Clang gives line zero to code that several lines share. It counts as the line before it. */
enum { MOST_LINELESS_ROWS = 16 };

struct table {
    Sources *sources;
    Dwarf_Die *unit;
    Dwarf_Lines *rows;
    size_t count;
};

static struct table table_at(Sources *sources, guint64 address)
{
    struct table table = {.sources = sources, .unit = units_at(sources, address)};
    if (table.unit && dwarf_getsrclines(table.unit, &table.rows, &table.count) != 0)
        table.count = 0;
    return table;
}

static guint64 address_of(const struct table *table, size_t row)
{
    Dwarf_Addr address = G_MAXUINT64;
    if (row < table->count)
        dwarf_lineaddr(dwarf_onesrcline(table->rows, row), &address);
    return address;
}

/* Of the rows for one address, the last is the one that describes its instruction. */
static size_t first_row_after(const struct table *table, guint64 address)
{
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (address_of(table, middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct source_line line_before(const struct table *table, size_t next)
{
    for (int i = 0; next-- && i < MOST_LINELESS_ROWS; i++) {
        Dwarf_Line *row = dwarf_onesrcline(table->rows, next);
        bool is_end = true;
        int line = 0;
        if (dwarf_lineendsequence(row, &is_end) != 0 || is_end)
            break;
        if (dwarf_lineno(row, &line) == 0 && line > 0)
            return (struct source_line){
                units_path(table->sources, table->unit, dwarf_linesrc(row, NULL, NULL)), line};
    }
    return (struct source_line){0};
}

struct source_line sources_line_at(Sources *sources, guint64 address)
{
    struct table table = table_at(sources, address);
    return line_before(&table, first_row_after(&table, address));
}

GArray *sources_lines_in(Sources *sources, struct range range)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line_range));
    struct table table = table_at(sources, range.start);
    for (size_t next = first_row_after(&table, range.start); range.start < range.end; next++) {
        guint64 end = MIN(address_of(&table, next), range.end);
        if (end <= range.start)
            continue;
        struct line_range line = {{range.start, end}, line_before(&table, next)};
        struct line_range *last =
            lines->len ? &g_array_index(lines, struct line_range, lines->len - 1) : NULL;
        if (last && last->range.end == range.start && last->at.file == line.at.file &&
            last->at.line == line.at.line)
            last->range.end = end;
        else if (line.at.file)
            g_array_append_val(lines, line);
        range.start = end;
    }
    return lines;
}
