/* SPDX-License-Identifier: MIT
 *
 * How calls reach the wrappers in the shared runtime: it has them under glibc's names and versions,
 * hidden from the linker, and comes before glibc. This finds the functions that they pass calls on
 * to. */
#include <dlfcn.h>
#include <errno.h>

#include "wrapper.h"

#define DEFINE(name, _) dwell_passed_on *dwell_real_##name;
DWELL_WATCHED(DEFINE)

static long missing(long a, long b, long c, long d, long e, long f)
{
    (void)a, (void)b, (void)c, (void)d, (void)e, (void)f;
    errno = ENOSYS;
    return -1;
}

struct watched {
    const char *name;
    dwell_passed_on **real;
    const char *former_version; /* null if the function has never changed */
    const char *version;
};

static dwell_passed_on *find(const struct watched *watched)
{
    void *function = dlsym(RTLD_NEXT, watched->name);
    /* Before 2.36, glibc gives the oldest version. */
    if (watched->former_version &&
        function == dlvsym(RTLD_NEXT, watched->name, watched->former_version))
        function = dlvsym(RTLD_NEXT, watched->name, watched->version);
    return function ? (dwell_passed_on *)function : missing;
}

/* dlsym is not safe in a signal handler, so this runs at load, unless a wrapper runs earlier. */
__attribute__((constructor(101))) void dwell_find_real_functions(void)
{
#define ROW(name, _) {#name, &dwell_real_##name, DWELL_CHANGE_##name},
    static const struct watched functions[] = {DWELL_WATCHED(ROW)};
    int saved_errno = errno;
    for (size_t i = 0; i < dwell_count_of(functions); i++)
        if (!*functions[i].real)
            *functions[i].real = find(&functions[i]);
    errno = saved_errno;
}
