/* A binary's raw tables, for the files of this folder. */
#ifndef SYMBOLS_TABLES_H
#define SYMBOLS_TABLES_H

#include <gelf.h>

#include "import/symbols/binary.h"

struct table_entry {
    int index;
    const char *name;
    GElf_Sym raw;
    GElf_Addr address;
    Elf *elf; /* that has the table, and so the section */
    GElf_Word section;
};

Elf *binary_elf(const Binary *binary);

/* Moves `*entry`, which starts as zero, to the next symbol; false after the last. */
bool binary_next_entry(Binary *binary, struct table_entry *entry);

#endif
