/* From the linker's names to the source's. */
#ifndef SYMBOLS_NAMES_H
#define SYMBOLS_NAMES_H

#include <stdbool.h>

/* Without the version, and without suffixes such as .isra.0 and .cold. */
char *names_base(const char *symbol);

/* Whether it is the part of a function that the compiler split off behind a cheap test. */
bool names_is_part(const char *symbol);

/* Demangled, for C++ and for Fortran modules. `fortran_name` is what debug information calls a
 * Fortran procedure, or null. */
char *names_readable(const char *base, const char *fortran_name);

/* Demangled in full, as the GNU tools print it; null if it is no C++ name. */
char *names_as_gprof(const char *symbol);

/* Whether it is the body of an OpenMP region or task. */
bool names_is_openmp(const char *symbol);

/* For one that is: "solve [OpenMP solve.c:12]". `file` may be null. */
char *names_openmp(const char *base, const char *file, int line);

#endif
