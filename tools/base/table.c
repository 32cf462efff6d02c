#include "base/table.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"

enum {
    GUTTER = 2,
    WIDEST_PADDING = 80,
    WIDEST_RULE = 79,
    MOST_HELD_BYTES = 8 << 20,
    RULE = WIDEST_PADDING + 1
};

struct column {
    char *title;
    int width;
    enum { UNDECIDED, FLUSH_LEFT, FLUSH_RIGHT } alignment;
};

struct table {
    FILE *out;
    enum table_format format;
    GArray *columns;
    guint next_column;
    guint64 rows;
    int leads; /* how often one was set */
    int64_t lead;
    GString *held;   /* text: each cell's width, text and NUL; or RULE between rows */
    bool has_titles; /* text: they have been written */
};

static struct column *column_at(const struct table *table, guint index)
{
    return &g_array_index(table->columns, struct column, index);
}

struct table *table_begin(FILE *out, enum table_format format)
{
    struct table *table = g_new0(struct table, 1);
    table->out = out;
    table->format = format;
    table->columns = g_array_new(FALSE, FALSE, sizeof(struct column));
    table->held = g_string_new(NULL);
    return table;
}

void table_add_column(struct table *table, const char *title, bool figures)
{
    if (table->leads > 1)
        return;
    struct column column = {.title = text_printable(title),
                            .alignment = figures ? FLUSH_RIGHT : UNDECIDED};
    column.width = text_width(column.title);
    g_array_append_val(table->columns, column);
}

static struct amount number_text(struct cell cell)
{
    struct amount amount = {""};
    if (cell.type == CELL_REAL)
        g_snprintf(amount.text, sizeof amount.text, "%.15g", cell.real);
    return cell.type == CELL_INTEGER ? units_integer(cell.integer) : amount;
}

static void hold_text(struct table *table, struct column *column, struct cell cell)
{
    GString *held = g_string_append_c(table->held, 0);
    size_t start = held->len;
    int width =
        text_append_printable(held, cell.type == CELL_TEXT ? cell.text : number_text(cell).text);
    width = MIN(width, WIDEST_PADDING);
    held->str[start - 1] = (char)width;
    column->width = MAX(column->width, width);
    if (column->alignment == UNDECIDED && cell.type != CELL_NULL)
        column->alignment = cell.type == CELL_TEXT ? FLUSH_LEFT : FLUSH_RIGHT;
    g_string_append_c(held, '\0');
}

/* Without cells, the titles. Returns the next row's. */
static const char *write_text_row(const struct table *table, const char *cells)
{
    /* Spaces at the end of a line are left out. */
    int spaces = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const struct column *column = column_at(table, i);
        const char *text = cells ? cells + 1 : column->title;
        int padding = column->width - (cells ? *cells : text_width(text));
        int before = column->alignment == FLUSH_RIGHT ? padding : 0;
        spaces += before;
        for (; *text; text++) {
            if (*text == ' ') {
                spaces++;
                continue;
            }
            for (; spaces; spaces--)
                fputc_unlocked(' ', table->out);
            fputc_unlocked(*text, table->out);
        }
        spaces += padding - before + GUTTER;
        cells = cells ? text + 1 : NULL;
    }
    fputc_unlocked('\n', table->out);
    return cells;
}

static void write_text(struct table *table)
{
    char rule[WIDEST_RULE + 1] = {[WIDEST_RULE] = '\n'};
    memset(rule, '-', WIDEST_RULE);
    if (!table->has_titles)
        write_text_row(table, NULL);
    table->has_titles = true;
    for (const char *next = table->held->str; next < table->held->str + table->held->len;) {
        if (*next == RULE)
            fwrite(rule, 1, sizeof rule, table->out);
        next = *next == RULE ? next + 1 : write_text_row(table, next);
    }
    g_string_truncate(table->held, 0);
}

static void write_csv_text(FILE *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) field = g_string_new(printable);
    /* A spreadsheet would run these as formulas. */
    if (*printable && strchr("=+-@", *printable))
        g_string_prepend_c(field, '\'');
    if (!strpbrk(field->str, ",\"; ")) {
        fputs_unlocked(field->str, out);
        return;
    }
    fputc_unlocked('"', out);
    for (const char *next = field->str; *next; next++) {
        if (*next == '"')
            fputc_unlocked('"', out);
        fputc_unlocked(*next, out);
    }
    fputc_unlocked('"', out);
}

static void write_csv_header(const struct table *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        write_csv_text(table->out, column_at(table, i)->title);
        fputc_unlocked(i + 1 < table->columns->len ? ',' : '\n', table->out);
    }
}

static void write_csv(const struct table *table, struct cell cell, bool is_last)
{
    if (table->rows == 0 && table->next_column == 0)
        write_csv_header(table);
    if (cell.type == CELL_TEXT) {
        write_csv_text(table->out, cell.text);
    } else {
        fputs_unlocked(number_text(cell).text, table->out);
    }
    fputc_unlocked(is_last ? '\n' : ',', table->out);
}

static void write_json(const struct table *table, struct cell cell, bool is_last)
{
    if (table->next_column == 0)
        fputs_unlocked(table->rows ? ",\n  {" : "[\n  {", table->out);
    json_write_text(table->out, column_at(table, table->next_column)->title);
    fputs_unlocked(": ", table->out);
    if (cell.type == CELL_TEXT) {
        json_write_text(table->out, cell.text);
    } else if (cell.type == CELL_NULL || (cell.type == CELL_REAL && !isfinite(cell.real))) {
        fputs_unlocked("null", table->out);
    } else {
        fputs_unlocked(number_text(cell).text, table->out);
    }
    fputs_unlocked(is_last ? "}" : ", ", table->out);
}

static void add_cell(struct table *table, struct cell cell)
{
    bool is_last = table->next_column + 1 == table->columns->len;
    if (table->format == TABLE_TEXT)
        hold_text(table, column_at(table, table->next_column), cell);
    else if (table->format == TABLE_CSV)
        write_csv(table, cell, is_last);
    else
        write_json(table, cell, is_last);
    table->next_column = is_last ? 0 : table->next_column + 1;
    table->rows += is_last;
    if (is_last && table->held->len > MOST_HELD_BYTES)
        write_text(table);
}

void table_lead_with(struct table *table, const char *title, int64_t value)
{
    table->leads++;
    table->lead = value;
    table_add_column(table, title, true);
}

void table_add(struct table *table, struct cell cell)
{
    if (table->leads && table->next_column == 0)
        add_cell(table, cell_integer(table->lead));
    add_cell(table, cell);
}

void table_add_rule(struct table *table)
{
    g_string_append_c(table->held, RULE);
}

void table_end(struct table *table)
{
    if (table->format == TABLE_TEXT)
        write_text(table);
    else if (table->format == TABLE_JSON)
        fputs_unlocked(table->rows ? "\n]\n" : "[]\n", table->out);
    else if (table->rows == 0)
        write_csv_header(table);
    for (guint i = 0; i < table->columns->len; i++)
        g_free(column_at(table, i)->title);
    g_array_unref(table->columns);
    g_string_free(table->held, TRUE);
    g_free(table);
}
