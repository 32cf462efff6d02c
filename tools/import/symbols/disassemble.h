/* Machine code as text, through libopcodes. */
#ifndef SYMBOLS_DISASSEMBLE_H
#define SYMBOLS_DISASSEMBLE_H

#include <glib.h>
#include <stdbool.h>

/* Whether libopcodes was built for the processor with that ELF number. */
bool disassemble_knows(int machine);

/* Appends the first instruction of `code`, which is at `address` on a processor that it knows, and
 * returns its size. `*target` is the address
 * that its text names, or zero. */
size_t disassemble(int machine, const guint8 *code, size_t size, guint64 address, GString *text,
                   guint64 *target);

#endif
