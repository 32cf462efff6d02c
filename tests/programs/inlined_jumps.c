/* Leaves inlined functions by longjmp, in a function that goes on. */
#include <setjmp.h>

#include "subject.h"

static jmp_buf landing;

KEEP void jumps(void)
{
    longjmp(landing, 1);
}

KEEP void goes_on(void)
{
    FENCE();
}

static inline __attribute__((always_inline)) void left(void)
{
    jumps();
}

static inline __attribute__((always_inline)) void right(void)
{
    jumps();
}

int main(void)
{
    for (volatile int i = 0; i < 2000; i++) {
        if (setjmp(landing) == 0)
            i % 2 ? left() : right();
        goes_on();
    }
    return 0;
}
