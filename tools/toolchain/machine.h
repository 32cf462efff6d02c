/* Measures this machine. */
#ifndef TOOLCHAIN_MACHINE_H
#define TOOLCHAIN_MACHINE_H

#include "base/ceilings.h"
#include "base/error.h"

/* With as many of `threads` as this process has processors for. It takes about a second. */
bool machine_measure(int threads, struct ceilings *ceilings, GError **error);

#endif
