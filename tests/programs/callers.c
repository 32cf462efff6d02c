/* One function, or one recursive pair, with a thousand cheap calls from one caller and a single
 * dear call from another. usage: callers [mutual] */
#include "subject.h"

enum { CHEAP_STEPS = 30000, DEAR_STEPS = 170000000, DEPTH = 10 };

KEEP void work(long steps)
{
    spin(steps);
}

void odd(int depth, long steps);

KEEP void even(int depth, long steps)
{
    spin(steps);
    odd(depth - 1, steps);
    FENCE();
}

KEEP void odd(int depth, long steps)
{
    spin(steps);
    if (depth > 1)
        even(depth - 1, steps);
    FENCE();
}

KEEP void cheap(int mutual)
{
    for (int i = 0; i < 1000; i++)
        mutual ? even(DEPTH, CHEAP_STEPS / DEPTH) : work(CHEAP_STEPS);
    FENCE();
}

KEEP void dear(int mutual)
{
    mutual ? even(DEPTH, DEAR_STEPS / DEPTH) : work(DEAR_STEPS);
    FENCE();
}

int main(int argc, char **argv)
{
    (void)argv;
    MEASURE("cheap", cheap(argc > 1));
    MEASURE("dear", dear(argc > 1));
    return 0;
}
