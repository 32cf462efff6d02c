/* SPDX-License-Identifier: MIT
 *
 * Finds the longest Collatz sequence, with very many very short calls. With -DSAMPLED, only main
 * gets hooks. usage: collatz [LIMIT] */
#include <stdio.h>
#include <stdlib.h>

#ifdef SAMPLED
#define KEEP __attribute__((noinline, no_instrument_function))
#else
#define KEEP __attribute__((noinline))
#endif

KEEP static long next(long n)
{
    return n % 2 ? 3 * n + 1 : n / 2;
}

KEEP static long length(long n)
{
    long steps = 0;
    for (; n > 1; steps++)
        n = next(n);
    return steps;
}

int main(int argc, char **argv)
{
    long limit = argc > 1 ? strtol(argv[1], NULL, 10) : 300000, longest = 0;
    for (long n = 1; n < limit; n++) {
        long steps = length(n);
        longest = steps > longest ? steps : longest;
    }
    printf("%ld steps\n", longest);
    return 0;
}
