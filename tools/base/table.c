#include "base/table.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"

enum { GUTTER = 2, WIDEST_PADDING = 80, WIDEST_RULE = 79, MOST_HELD_BYTES = 32 << 20 };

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
    GPtrArray *held; /* text: cells in order; null for a rule */
    size_t held_bytes;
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
    table->held = g_ptr_array_new_with_free_func(g_free);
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

static char *number_text(struct cell cell)
{
    if (cell.type == CELL_INTEGER)
        return g_strdup_printf("%" G_GINT64_FORMAT, cell.integer);
    return cell.type == CELL_REAL ? g_strdup_printf("%.15g", cell.real) : g_strdup("");
}

static void hold_text(struct table *table, struct column *column, struct cell cell)
{
    char *text = cell.type == CELL_TEXT ? text_printable(cell.text) : number_text(cell);
    int width = text_width(text);
    column->width = MAX(column->width, MIN(width, WIDEST_PADDING));
    if (column->alignment == UNDECIDED && cell.type != CELL_NULL)
        column->alignment = cell.type == CELL_TEXT ? FLUSH_LEFT : FLUSH_RIGHT;
    g_ptr_array_add(table->held, text);
    table->held_bytes += strlen(text) + 4 * sizeof text;
}

static void write_text_row(const struct table *table, char *const *cells, GString *line)
{
    g_string_truncate(line, 0);
    for (guint i = 0; i < table->columns->len; i++) {
        const struct column *column = column_at(table, i);
        const char *text = cells ? cells[i] : column->title;
        int padding = MAX(column->width - text_width(text), 0);
        int before = column->alignment == FLUSH_RIGHT ? padding : 0;
        g_string_append_printf(line, "%*s%s%*s", before, "", text, padding - before + GUTTER, "");
    }
    fprintf(table->out, "%s\n", g_strchomp(line->str));
}

static void write_text(struct table *table)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *rule = g_strnfill(WIDEST_RULE, '-');
    if (!table->has_titles)
        write_text_row(table, NULL, line);
    table->has_titles = true;
    for (guint i = 0; i < table->held->len;) {
        char *const *cells = (char *const *)&table->held->pdata[i];
        if (*cells)
            write_text_row(table, cells, line);
        else
            fprintf(table->out, "%s\n", rule);
        i += *cells ? table->columns->len : 1;
    }
    g_ptr_array_set_size(table->held, 0);
    table->held_bytes = 0;
}

static void write_csv_text(FILE *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) field = g_string_new(printable);
    /* A spreadsheet would run these as formulas. */
    if (*printable && strchr("=+-@", *printable))
        g_string_prepend_c(field, '\'');
    if (!strpbrk(field->str, ",\"; ")) {
        fputs(field->str, out);
        return;
    }
    fputc('"', out);
    for (const char *next = field->str; *next; next++) {
        if (*next == '"')
            fputc_unlocked('"', out);
        fputc_unlocked(*next, out);
    }
    fputc('"', out);
}

static void write_csv_header(const struct table *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        write_csv_text(table->out, column_at(table, i)->title);
        fputc(i + 1 < table->columns->len ? ',' : '\n', table->out);
    }
}

static void write_csv(const struct table *table, struct cell cell, bool is_last)
{
    if (table->rows == 0 && table->next_column == 0)
        write_csv_header(table);
    if (cell.type == CELL_TEXT) {
        write_csv_text(table->out, cell.text);
    } else {
        g_autofree char *number = number_text(cell);
        fputs(number, table->out);
    }
    fputc(is_last ? '\n' : ',', table->out);
}

static void write_json(const struct table *table, struct cell cell, bool is_last)
{
    if (table->next_column == 0)
        fputs(table->rows ? ",\n  {" : "[\n  {", table->out);
    json_write_text(table->out, column_at(table, table->next_column)->title);
    fputs(": ", table->out);
    if (cell.type == CELL_TEXT) {
        json_write_text(table->out, cell.text);
    } else if (cell.type == CELL_NULL || (cell.type == CELL_REAL && !isfinite(cell.real))) {
        fputs("null", table->out);
    } else {
        g_autofree char *number = number_text(cell);
        fputs(number, table->out);
    }
    fputs(is_last ? "}" : ", ", table->out);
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
    if (is_last && table->held_bytes > MOST_HELD_BYTES)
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
    g_ptr_array_add(table->held, NULL);
}

void table_end(struct table *table)
{
    if (table->format == TABLE_TEXT)
        write_text(table);
    else if (table->format == TABLE_JSON)
        fputs(table->rows ? "\n]\n" : "[]\n", table->out);
    else if (table->rows == 0)
        write_csv_header(table);
    for (guint i = 0; i < table->columns->len; i++)
        g_free(column_at(table, i)->title);
    g_array_unref(table->columns);
    g_ptr_array_unref(table->held);
    g_free(table);
}
