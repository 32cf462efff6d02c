/* Nothing but calls: the worst case for any instrumenting profiler.
 * usage: calls [rounds]   Each round makes 1 stage, 2 pair and 4 mix calls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))

KEEP uint64_t mix(uint64_t x)
{
    return x * 6364136223846793005u + 1442695040888963407u;
}
KEEP uint64_t pair(uint64_t x)
{
    return mix(x) ^ (mix(x + 1) >> 7);
}
KEEP uint64_t stage(uint64_t x)
{
    return pair(x) + (pair(x ^ 5) << 1);
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? atol(argv[1]) : 10000000;
    uint64_t sum = 0;
    for (long i = 0; i < rounds; i++)
        sum += stage((uint64_t)i);
    printf("%llu\n", (unsigned long long)sum);
    return 0;
}
