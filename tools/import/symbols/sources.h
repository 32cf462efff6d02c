/* Where functions are declared, from DWARF. */
#ifndef SYMBOLS_SOURCES_H
#define SYMBOLS_SOURCES_H

#include <glib.h>
#include <stdbool.h>

struct Dwarf;
struct sources;

struct declaration {
    char *file; /* the caller frees it */
    int line;
    const char *fortran_name; /* null in other languages */
};

struct sources *sources_new(struct Dwarf *dwarf);
void sources_free(struct sources *sources);

/* The function whose code is at `address`. Reads each compilation unit at most once. */
bool sources_find(struct sources *sources, guint64 address, struct declaration *declaration);

#endif
