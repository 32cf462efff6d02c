/* What DWARF says of the compiler that made a unit. */
#ifndef SYMBOLS_PRODUCER_H
#define SYMBOLS_PRODUCER_H

#include <stdbool.h>

/* The flags are those that shape the code: no files, folders, warnings or debug options. False if
 * `producer` is null. */
bool producer_parse(const char *producer, char **compiler, char **flags);

#endif
