/* Functions that GCC clones and splits at -O2. */
#include "subject.h"

struct point {
    long x, unused[8];
};

static volatile long sink;

static __attribute__((noinline)) void cloned(const struct point *point, int constant)
{
    sink += point->x * constant;
}

__attribute__((cold, noinline)) void rarely(long n)
{
    sink -= n;
}

__attribute__((noinline)) void has_cold_part(long n)
{
    if (n % 100 == 0) {
        rarely(n);
        rarely(sink);
    }
    sink++;
}

void split(long n)
{
    if (__builtin_expect(n % 2, 1))
        return;
    for (int i = 0; i < 3; i++)
        printf("%.0s%.0s", n > 5 ? "a" : "b", sink > i ? "c" : "d");
    fflush(stdout);
    fflush(stderr);
    sink += ftell(stdin) * ferror(stdout) * feof(stderr) * fileno(stdin);
}

void also_splits(long n)
{
    split(n);
    split(n + 1);
}

int main(int argc, char **argv)
{
    (void)argv;
    void (*volatile pointer)(long) = split;
    struct point point = {.x = argc};
    for (long i = 0; i < 1000; i++) {
        cloned(&point, 3);
        has_cold_part(i);
        pointer(i);
    }
    return 0;
}
