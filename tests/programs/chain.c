/* Calls a chain of part.c; or, given libraries, loads each and calls its `part`. */
#include <dlfcn.h>

#include "subject.h"

__attribute__((weak)) void first(void);

int main(int argc, char **argv)
{
    for (int i = 0; argc == 1 && i < 100; i++)
        first();
    for (int i = 1; i < argc; i++) {
        void (*part)(void) = (void (*)(void))dlsym(dlopen(argv[i], RTLD_NOW), "part");
        for (int j = 0; j < 100 * i; j++)
            part();
    }
    return 0;
}
