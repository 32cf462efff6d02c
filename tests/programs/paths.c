/* Recurses through several functions along ever-new paths, and then computes at the end of one.
 * usage: paths PATHS [brief] */
#include "subject.h"

static unsigned long long state = 1;
static int is_brief;

KEEP void burns(void)
{
    spin(is_brief ? 1 : 200000000);
}

#define STEP(name)                                                   \
    KEEP void name(int depth)                                        \
    {                                                                \
        state = state * 6364136223846793005U + 1442695040888963407U; \
        if (depth == 1000)                                           \
            MEASURE("burns", CALL(burns));                           \
        else if (depth == 0)                                         \
            return;                                                  \
        else if (state >> 62 == 0)                                   \
            CALL(north, depth - 1);                                  \
        else if (state >> 62 == 1)                                   \
            CALL(east, depth - 1);                                   \
        else if (state >> 62 == 2)                                   \
            CALL(south, depth - 1);                                  \
        else                                                         \
            CALL(west, depth - 1);                                   \
    }

void north(int depth), east(int depth), south(int depth), west(int depth);
STEP(north)
STEP(east)
STEP(south)
STEP(west)

KEEP void late(void)
{
    CALL(north, 1100);
}

int main(int argc, char **argv)
{
    is_brief = argc > 2;
    for (long i = argc > 1 ? strtol(argv[1], NULL, 10) : 0; i > 0; i--)
        CALL(north, 12);
    CALL(late);
    print_arcs();
    return 0;
}
