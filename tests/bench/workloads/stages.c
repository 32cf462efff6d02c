/* Four kinds of ordinary work. usage: stages PERCENT; `relax` does that much more. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 200000, ROUNDS = 10, SWEEPS = 50 };

static double values[COUNT];

__attribute__((noinline)) static void fill(unsigned seed)
{
    for (int i = 0; i < COUNT; i++)
        values[i] = sin(seed = seed * 1103515245U + 12345U);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

__attribute__((noinline)) static void relax(long sweeps)
{
    while (sweeps--)
        for (int i = 1; i < COUNT - 1; i++)
            values[i] = (values[i - 1] + values[i + 1]) / 2;
}

__attribute__((noinline)) static double measure(void)
{
    double sum = 0;
    for (int power = 1; power < SWEEPS; power++)
        for (int i = 0; i < COUNT; i++)
            sum += sqrt(fabs(values[i]) + power);
    return sum;
}

int main(int argc, char **argv)
{
    long percent = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    double sum = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        fill(round);
        qsort(values, COUNT, sizeof *values, compare);
        relax(SWEEPS * (100 + percent) / 100);
        sum += measure();
    }
    printf("%g\n", sum);
    return 0;
}
