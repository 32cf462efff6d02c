/* SPDX-License-Identifier: MIT
 *
 * Two callers share is_prime. One makes nearly all of the calls, and the other causes most of the
 * time; a profiler that divides time by call counts blames the wrong one. */
#include <stdbool.h>
#include <stdio.h>

#define KEEP __attribute__((noinline))

KEEP static bool is_prime(long n)
{
    for (long divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0)
            return false;
    return n > 1;
}

KEEP static long count_small_primes(long limit)
{
    long count = 0;
    for (long n = 0; n < limit; n++)
        count += is_prime(n);
    return count;
}

KEEP static long find_large_prime(long n)
{
    while (!is_prime(n))
        n++;
    return n;
}

int main(void)
{
    printf("%ld small primes\n", count_small_primes(500000));
    printf("%ld is prime\n", find_large_prime(10000000000000000));
    return 0;
}
