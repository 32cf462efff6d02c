/* Calls that need more room in the recording than it has at first. */
#include "subject.h"

KEEP void at_bottom(void)
{
    FENCE();
}

KEEP void grows(int depth)
{
    if (depth > 0)
        CALL(grows, depth - 1);
    else
        CALL(at_bottom);
}

#ifndef GROWTH
#define GROWTH 4000
#endif

#define GROW() CALL(grows, GROWTH)
