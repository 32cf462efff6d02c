/* SPDX-License-Identifier: MIT
 *
 * glibc has empty hooks of the same names as the runtime's, and in a plain program it comes first.
 * So the shared runtime's hooks have a version of their own, which is what a plug-in that is linked
 * with it asks for. They answer to glibc's versions too, for when the runtime is preloaded. */
#ifndef DWELL_HOOK_H
#define DWELL_HOOK_H

/* Follows the definition of a hook. */
#ifdef DWELL_IN_EXECUTABLE
#define DWELL_PUBLISH_HOOK(name)
#else
#include "versions.h"
#define DWELL_PUBLISH_HOOK(name)                                             \
    __asm__(".globl dwell_wrap_" #name "\n.set dwell_wrap_" #name ", " #name \
            "\n" DWELL_VERSIONS_##name ".symver " #name ", " #name "@@@DWELL");
#endif

#endif
