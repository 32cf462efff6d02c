/* Where the rest of dwell is, seen from the running executable. */
#ifndef TOOLCHAIN_INSTALLATION_H
#define TOOLCHAIN_INSTALLATION_H

#include "base/error.h"

typedef struct installation {
    char *libraries; /* the folder of libdwell */
    char *headers;   /* of dwell.h */
    char *helpers;   /* the folder of what compilers are given */
} Installation;

Installation *installation_find(GError **error);
void installation_free(Installation *installation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Installation, installation_free)

#define INSTALLATION_SHARED_RUNTIME "libdwell.so.0"

#endif
