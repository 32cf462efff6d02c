/* What DWARF says of a binary's code: its functions, what was inlined in them, and its lines. Each
 * compilation unit is read at most once, and only if it is asked about. Results that are not arrays
 * live as long as the sources. */
#ifndef SYMBOLS_SOURCES_H
#define SYMBOLS_SOURCES_H

#include <stdbool.h>

#include "import/symbols/ranges.h"

struct Dwarf;
typedef struct sources Sources;

struct source_line {
    const char *file; /* equal paths have one pointer; null if it is not known */
    int line;
};

/* A function, or one inlined call of one. */
struct scope {
    const struct scope *outer; /* null for a real function */
    const char *name;          /* null if it has none */
    const char *symbol;        /* null if it is the name */
    bool is_fortran;
    struct source_line declared;
    struct source_line called;
};

struct line_range {
    struct range range;
    struct source_line at;
};

struct unit_name {
    const char *folder; /* that the compiler ran in; or null */
    const char *file;
    const char *producer; /* or null */
};

Sources *sources_new(struct Dwarf *dwarf);
void sources_free(Sources *sources);

/* These take null for sources that know nothing. */
const struct scope *sources_function_at(Sources *sources, guint64 address);
const struct scope *sources_innermost_at(Sources *sources, guint64 address, int deepest);
struct source_line sources_line_at(Sources *sources, guint64 address);
struct unit_name sources_unit_at(Sources *sources, guint64 address);

/* An array of struct line_range, in order. Code that has no line is in none. */
GArray *sources_lines_in(Sources *sources, struct range range);

/* An array of struct unit_name. */
GArray *sources_units(Sources *sources);

/* The last line of its own file for which it has code or an inlined call. */
int sources_last_line(Sources *sources, const struct scope *scope);

#endif
