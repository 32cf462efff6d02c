/* The sections of an ELF file. */
#ifndef SYMBOLS_SECTIONS_H
#define SYMBOLS_SECTIONS_H

#include <gelf.h>

/* Uncompressed. Null if there is no such section, or no `elf`. */
Elf_Data *sections_data(Elf *elf, const char *name);

/* The same, with the address at which it is loaded. */
Elf_Data *sections_data_at(Elf *elf, const char *name, GElf_Addr *address);

#endif
