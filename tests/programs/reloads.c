/* Loads, calls and unloads each plug-in in turn, three times over. usage: reloads PLUG-IN... */
#include <dlfcn.h>

#include "subject.h"

int main(int argc, char **argv)
{
    void (*previous)(int calls) = NULL;
    for (int i = 0; i < 3 * (argc - 1); i++) {
        void *plug_in = dlopen(argv[1 + i % (argc - 1)], RTLD_NOW);
        void (*entry)(int calls) = (void (*)(int))dlsym(plug_in, "entry");
        if (!entry)
            return 1;
        printf("varies same-place %d\n", entry == previous);
        previous = entry;
        for (int j = 0; j < 100; j++)
            entry(1 + i % (argc - 1));
        dlclose(plug_in);
    }
    return 0;
}
