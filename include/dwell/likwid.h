/* SPDX-License-Identifier: MIT
 * For code that takes the markers from here. The rest is LIKWID's own, where that is installed. */
#pragma GCC system_header

#if __has_include_next(<likwid.h>)
#include_next <likwid.h>
#endif

#include "likwid-marker.h"
