/* SPDX-License-Identifier: MIT */
#ifndef DWELL_PATTERNS_H
#define DWELL_PATTERNS_H

#include <stdbool.h>

/* Whether any of the comma-separated patterns, with * and ?, fits a symbol or its plain name:
 * `grid::relax` for a C++ function or a Fortran module's, and `saxpy` for `saxpy_`. Needs the lock.
 */
bool dwell_patterns_match(const char *patterns, const char *symbol);

#endif
