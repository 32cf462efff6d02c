/* Has a function that an expanded hook could take for one of libc. */
#include "subject.h"

static long total;

/* Named like a library function, but with arguments on the stack. */
static KEEP void pthread_mutex_unlock(long a, long b, long c, long d, long e, long f, long g)
{
    total += a + b + c + d + e + f + 1000 * g;
}

KEEP void passes_on(long a, long b, long c, long d, long e, long f, long g)
{
    pthread_mutex_unlock(a, b, c, d, e, f, g);
}

int main(void)
{
    for (long i = 0; i < 100; i++)
        passes_on(i % 2, 2, 3, 4, 5, 6, 7);
    printf("%ld\n", total);
    return 0;
}
