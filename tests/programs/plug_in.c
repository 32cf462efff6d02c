/* A plug-in, built with -DNAME=... All of them have the same code at the same offsets. */
#include "subject.h"

KEEP static void NAME(void)
{
    FENCE();
}

KEEP void entry(int calls)
{
    while (calls--)
        NAME();
    FENCE();
}

/* It runs after all others, and after __cxa_finalize. */
__attribute__((destructor(101))) static void unloads(void)
{
    for (int i = 0; i < 100; i++)
        NAME();
    FENCE();
}
