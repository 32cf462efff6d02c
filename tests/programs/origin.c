/* With -DLIBRARY, loads a neighbour by its RUNPATH and by $ORIGIN, and wraps a function of libc. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

#include "subject.h"

void loads(const char *name);

#ifdef LIBRARY

KEEP int usleep(useconds_t us)
{
    int (*next)(useconds_t) = (int (*)(useconds_t))dlsym(RTLD_NEXT, "usleep");
    printf("wrapped %d\n", next != usleep);
    return next(us);
}

KEEP void loads(const char *name)
{
    void *library = dlopen(name, RTLD_NOW);
    printf("loaded %d\n", library != NULL);
    ARC("loads", "helper");
    ((void (*)(void))dlsym(library, "helper"))();
    dlclose(library);
}

#else

int main(void)
{
    CALL(loads, "libneighbour.so");
    CALL(loads, "$ORIGIN/libneighbour.so");
    CALL(usleep, 10);
    print_arcs();
    return 0;
}

#endif
