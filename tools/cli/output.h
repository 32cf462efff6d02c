/* Where a command's result goes. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdio.h>

#include "base/error.h"

/* A null path is the standard output. A file keeps what it has until the first write or the close,
 * so a command that fails before that loses nothing. */
FILE *output_open(const char *path, GError **error);
bool output_close(FILE *out, const char *path, GError **error);

#endif
