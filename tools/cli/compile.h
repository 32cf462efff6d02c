/* What `dwell build` shares with `dwell compile`. */
#ifndef CLI_COMPILE_H
#define CLI_COMPILE_H

#include "toolchain/compiler.h"

/* Filled in from the list. */
extern struct compile_options compile_options;
extern const GOptionEntry compile_entries[];

/* These become the compiler, with hooks or as it is. They return an exit status only if that fails.
 */
int compile_instrumented(const char *const *command);
int compile_plainly(const char *const *command);

#endif
