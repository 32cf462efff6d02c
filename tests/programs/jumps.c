/* Leaves frames by longjmp, and then makes calls that could be taken for theirs. */
#include <setjmp.h>

#include "subject.h"

static jmp_buf landing;

KEEP void third(void)
{
    longjmp(landing, 1);
}

KEEP void second(void)
{
    CALL(third);
}

KEEP void first(void)
{
    CALL(second);
}

KEEP void small_frame(void)
{
    FENCE();
}

KEEP void large_frame(void)
{
    char room[3000];
    __asm__ volatile("" ::"r"(room) : "memory");
    CALL(small_frame);
}

KEEP void many(long a, long b, long c, long d, long e, long f, long g, long h)
{
    spin(a + b + c + d + e + f + g + h);
}

KEEP void catches(int round)
{
    if (!setjmp(landing))
        CALL(first);
    else if (round % 4 == 0)
        CALL(small_frame);
    else if (round % 4 == 1)
        CALL(large_frame);
    else if (round % 4 == 2)
        CALL(many, 1, 2, 3, 4, 5, 6, 7, 8);
}

int main(void)
{
    for (int i = 0; i < 1000; i++)
        CALL(catches, i);
    print_arcs();
    return 0;
}
