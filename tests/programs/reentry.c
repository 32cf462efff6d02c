/* In a -> b -> a -> c, b pays for c. */
#include "subject.h"

void b(void);

KEEP void c(long steps)
{
    spin(steps);
}

KEEP void a(int through_b)
{
    if (through_b) {
        MEASURE("b", b());
        MEASURE("direct", c(20000000));
    } else {
        c(60000000);
    }
    FENCE();
}

KEEP void b(void)
{
    a(0);
    FENCE();
}

int main(void)
{
    MEASURE("a", a(1));
    return 0;
}
