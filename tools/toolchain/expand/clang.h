/* Clang marks the entries of functions but not their exits, and spells its assembly a little
 * differently from GCC. */
#ifndef EXPAND_CLANG_H
#define EXPAND_CLANG_H

#include <glib.h>

/* Takes what Clang makes with -mfentry -fverbose-asm, and gives it as GCC would have written it
 * with -minstrument-return=call. `text` is destroyed. */
GString *clang_translate(char *text, size_t size);

#endif
