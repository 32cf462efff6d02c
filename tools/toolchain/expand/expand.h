#ifndef EXPAND_H
#define EXPAND_H

#include <glib.h>
#include <stdbool.h>

/* Tells clang-as that the code may go into a shared library. */
#define EXPAND_LIBRARY_OPTION "--dwell-library"

/* Takes the assembly that GCC makes with -mfentry -minstrument-return=call, and puts the runtime's
 * fast paths in the place of its calls of the hooks. What it does not recognise stays as it is,
 * and works through those calls. `text` is destroyed. */
GString *expand_hooks(char *text, bool for_library);

#endif
