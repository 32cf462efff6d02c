/* Writes a table as aligned text, as CSV, or as a JSON array of objects. Text is held back until
 * the widths are known, or until there is very much of it; the others stream. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum table_format { TABLE_TEXT, TABLE_CSV, TABLE_JSON };

struct cell {
    enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

struct table;

struct table *table_begin(FILE *out, enum table_format format);

/* Columns come before any cell. In text, a column is flush left if its first value is text, unless
 * it is declared to hold `figures`. */
void table_add_column(struct table *table, const char *title, bool figures);

/* Starts each further row with `value`, in a first column. Once it has been called twice, the
 * columns are fixed, and adding them again does nothing. */
void table_lead_with(struct table *table, const char *title, int64_t value);

/* Cells go in row by row. Their text is copied. */
void table_add(struct table *table, struct cell cell);

/* A line across a text table, between two rows. */
void table_add_rule(struct table *table);

/* Writes what is left, and frees the table. */
void table_end(struct table *table);

static inline struct cell cell_integer(int64_t value)
{
    return (struct cell){.type = CELL_INTEGER, .integer = value};
}

static inline struct cell cell_real(double value)
{
    return (struct cell){.type = CELL_REAL, .real = value};
}

static inline struct cell cell_text(const char *text)
{
    return (struct cell){.type = text ? CELL_TEXT : CELL_NULL, .text = text};
}

static inline struct cell cell_null(void)
{
    return cell_text(NULL);
}

#endif
