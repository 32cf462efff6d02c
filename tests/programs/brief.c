/* Runs for about 20 ms: too short for more than a handful of samples. */
#include "subject.h"

KEEP void once(void)
{
    spin(6000000);
}

KEEP void medium(void)
{
    spin(1000);
}

KEEP unsigned tiny(unsigned x)
{
    FENCE();
    return x * x * x + 1;
}

KEEP void calls_medium(void)
{
    for (int i = 0; i < 8000; i++)
        medium();
    FENCE();
}

KEEP void calls_tiny(void)
{
    for (unsigned i = 0, x = 1; i < 500000; i++)
        x = tiny(x);
    FENCE();
}

KEEP void small(void)
{
    spin(300000);
}

int main(void)
{
    MEASURE("once", once());
    MEASURE("medium", calls_medium());
    MEASURE("tiny", calls_tiny());
    MEASURE("small", small());
    return 0;
}
