/* Calls of many shapes, each often enough to leave the timed path. */
#include <alloca.h>
#include <stdarg.h>

#include "subject.h"

KEEP void leaf(void)
{
    FENCE();
}

KEEP void loops(int steps)
{
    spin(steps);
}

KEEP void descend(int depth)
{
    if (depth > 0)
        CALL(descend, depth - 1);
    CALL(leaf);
}

void odd(int n);

KEEP void even(int n)
{
    if (n > 0)
        CALL(odd, n - 1);
}

KEEP void odd(int n)
{
    CALL(loops, n);
    if (n > 0)
        CALL(even, n - 1);
}

KEEP int compare(const void *a, const void *b)
{
    ARC("sorts", "compare");
    return *(const int *)a - *(const int *)b;
}

KEEP void sorts(void)
{
    int numbers[] = {5, 3, 9, 1, 7, 2, 8};
    CALL(descend, 2);
    qsort(numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare);
    FENCE();
}

KEEP void moves_stack(int bytes)
{
    CALL(descend, 1);
    char *room = alloca((size_t)bytes);
    __asm__ volatile("" ::"r"(room) : "memory");
    CALL(leaf);
}

KEEP void many(long a, long b, long c, long d, long e, long f, long g, long h)
{
    spin(a + b + c + d + e + f + g + h);
    CALL(leaf);
}

KEEP void variadic(int count, ...)
{
    va_list numbers;
    va_start(numbers, count);
    while (count--)
        CALL(loops, (int)va_arg(numbers, double));
    va_end(numbers);
}

KEEP void large_frame(void)
{
    char room[20000];
    __asm__ volatile("" ::"r"(room) : "memory");
    CALL(leaf);
}

int main(void)
{
    void (*volatile choices[])(void) = {leaf, sorts, large_frame};
    const char *names[] = {"leaf", "sorts", "large_frame"};
    for (int i = 0; i < 600; i++) {
        CALL(descend, i % 40);
        CALL(even, i % 9);
        CALL(moves_stack, 16 * (i % 30) + 1);
        CALL(many, 1, 2, 3, 4, 5, 6, 7, 8);
        CALL(variadic, 2, 1.0, 2.0);
        if (i % 3 == 0)
            ARC("main", "leaf");
        else if (i % 3 == 1)
            ARC("main", "sorts");
        else
            ARC("main", "large_frame");

        choices[i % 3]();
    }
    CALL(descend, 20000);
    print_arcs();
    return 0;
}
