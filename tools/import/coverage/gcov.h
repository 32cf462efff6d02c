/* Turns the .gcda files of one run into counts, with the compilers' own tools. */
#ifndef COVERAGE_GCOV_H
#define COVERAGE_GCOV_H

#include "import/coverage/coverage.h"

/* Names a command to use in place of the one that dwell would choose. */
#define GCOV_VARIABLE "DWELL_GCOV"

/* Takes over `environment`, and returns one in which programs write those files below `folder`,
 * and so neither read nor change those of earlier runs. */
GStrv gcov_divert(GStrv environment, const char *folder);

/* Reads and deletes that folder; null if there is none. `build_folders` are some in which the
 * compiler ran. */
Coverage *gcov_collect(const char *folder, const GPtrArray *build_folders);

#endif
