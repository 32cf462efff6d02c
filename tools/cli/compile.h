/* What `dwell compile` shares with `dwell build` and its stand-in. */
#ifndef CLI_COMPILE_H
#define CLI_COMPILE_H

#include "toolchain/compiler.h"

/* Filled in from the lists. */
extern struct compile_options compile_options;
extern char **compile_included, **compile_excluded;
extern const GOptionEntry compile_entries[], compile_source_entries[];

/* These become the compiler, with hooks or as it is. They return an exit status only if that fails.
 */
int compile_instrumented(const char *const *command);
int compile_plainly(const char *const *command);

#endif
