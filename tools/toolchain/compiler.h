/* Adds dwell's hooks and runtime to a compiler's command line. */
#ifndef TOOLCHAIN_COMPILER_H
#define TOOLCHAIN_COMPILER_H

#include "toolchain/installation.h"

/* `command` starts with the compiler, or with a launcher such as ccache. `all_calls` also hooks
 * inlined functions. */
GStrv compiler_instrument(const char *const *command, bool all_calls,
                          const Installation *installation, GError **error);

#endif
