/* Passes and returns values in every kind of register, from a thread's first call on. */
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdarg.h>

#include "subject.h"

typedef double wide __attribute__((vector_size(32)));

struct pair {
    long first, second;
};

KEEP double doubles(double a, double b, double c, double d, double e, double f, double g, double h)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

KEEP long double extended(long double x)
{
    return x / 3;
}

KEEP struct pair longs(long a, long b, long c, long d, long e, long f)
{
    return (struct pair){a + 2 * b + 3 * c, 4 * d + 5 * e + 6 * f};
}

KEEP __attribute__((target("avx"))) wide vectors(wide a, wide b)
{
    return a * b + a;
}

KEEP double variadic(int count, ...)
{
    va_list numbers;
    va_start(numbers, count);
    double sum = 0;
    while (count--)
        sum += va_arg(numbers, double);
    va_end(numbers);
    return sum;
}

KEEP double jumps_to_variadic(double x)
{
    return variadic(2, x, x / 7);
}

KEEP long nests(long x)
{
#ifndef __clang__
    __attribute__((noinline)) long inner(long y)
    {
        return x++ * y;
    }
    x += inner(3);
    x += inner(5);
#endif
    return x;
}

KEEP int depth(void)
{
    void *frames[32];
    int count = backtrace(frames, 32);
    FENCE();
    return count;
}

__attribute__((no_instrument_function, target("avx"))) static double use_vectors(double x)
{
    wide result = vectors((wide){x, 2, 3, 4}, (wide){5, 6, 7, x});
    return result[0] + result[1] + result[2] + result[3];
}

__attribute__((no_instrument_function)) static void *work(void *unused)
{
    long double sum = 0;
    errno = EDOM;
    for (int i = 0; i < 300000; i++) {
        if (__builtin_cpu_supports("avx"))
            sum += use_vectors(i);
        sum += doubles(i, 1, 2, 3, 4, 5, 6, 7) + extended(i) + jumps_to_variadic(i) + nests(i);
        struct pair pair = longs(i, 1, 2, 3, 4, 5);
        sum += pair.first * pair.second;
    }
    int seen = errno;
    printf("%La errno %d depth %d\n", sum, seen, depth());
    return unused;
}

__attribute__((no_instrument_function)) int main(void)
{
    pthread_t thread;
    work(NULL);
    return pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL);
}
