/* Is called back by qsort, and calls alloca between two calls. The caller of qsort has a large
 * frame, which starts out full of copies of its return address. */
#include <alloca.h>

#include "subject.h"

KEEP void weighs(void)
{
    FENCE();
}

KEEP int compare(const void *first, const void *second)
{
    ARC("sorts", "compare");
    CALL(weighs);
    return *(const int *)first - *(const int *)second;
}

KEEP void deeper(void)
{
    FENCE();
}

KEEP void before(void)
{
    CALL(deeper);
}

KEEP void after(void)
{
    FENCE();
}

KEEP void sorts(int count)
{
    enum { ROOM = 2500 };
    void *volatile room[ROOM];
    int numbers[100];
    for (int i = 0; i < ROOM; i++)
        room[i] = NULL;
    for (int i = 0; i < count; i++)
        numbers[i] = i * 7919 % 101;
    CALL(before);
    qsort(numbers, (size_t)count, sizeof *numbers, compare);
    CALL(after);
    for (int i = 0; i < ROOM; i++)
        room[i] = __builtin_return_address(0);
    (void)room;
}

KEEP void stretches(size_t size)
{
    for (int i = 0; i < 3; i++) {
        CALL(before);
        __asm__ volatile("" ::"r"(alloca(size)) : "memory");
        CALL(after);
    }
}

int main(void)
{
    for (int i = 0; i < 100; i++) {
        CALL(sorts, i);
        CALL(stretches, (size_t)i * 24 + 1);
    }
    print_arcs();
    return 0;
}
