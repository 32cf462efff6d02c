/* Names for the variants of memcpy and its like in a stripped library.
 *
 * Such a function's symbol is a resolver, which picks one of several unnamed variants for the
 * processor. Its code takes the address of each, and the unwind table says where they end. */
#ifndef SYMBOLS_INDIRECT_H
#define SYMBOLS_INDIRECT_H

#include <gelf.h>
#include <glib.h>

/* All three are arrays of struct symbol. Variants that the sorted `known` has are left out. */
GArray *indirect_variants(Elf *elf, const GArray *resolvers, GArray *known);

#endif
