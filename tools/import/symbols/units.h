/* Compilation units and their files, for the parts of sources.h. */
#ifndef SYMBOLS_UNITS_H
#define SYMBOLS_UNITS_H

#include <elfutils/libdw.h>

#include "import/symbols/sources.h"

struct die_range {
    struct range range;
    Dwarf_Die die;
};

struct sources {
    GArray *units;       /* struct die_range */
    GHashTable *members; /* a DIE -> array of struct die_range: its functions or inlined calls */
    GHashTable *scopes;  /* a DIE -> its scope */
    GHashTable *paths;   /* a unit's DIE -> a table from its names of files to their paths */
    GStringChunk *texts;
};

/* Appends the ranges of `covering`, as those of `die`. */
void units_add_ranges(GArray *ranges, Dwarf_Die *covering, const Dwarf_Die *die);

/* Null outside any. */
Dwarf_Die *units_at(const Sources *sources, guint64 address);

/* The path of a name in the unit's file table. Null stays null. */
const char *units_path(Sources *sources, Dwarf_Die *unit, const char *name);

#endif
