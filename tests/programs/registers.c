/* Passes and returns values in every kind of register, from a thread's first call on. */
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdarg.h>

#include "subject.h"

enum { ROUNDS = 10000 };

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

/* Each returns a sum over the result of a function that takes and returns such vectors. */
#define VECTORS(name, bytes, attribute)                                 \
    typedef double name##_vector __attribute__((vector_size(bytes)));   \
    KEEP attribute name##_vector name(name##_vector a, name##_vector b) \
    {                                                                   \
        return a * b + a;                                               \
    }                                                                   \
    HIDDEN attribute static double use_##name(double x)                 \
    {                                                                   \
        name##_vector a, b;                                             \
        for (int i = 0; i < (bytes) / 8; i++)                           \
            a[i] = x + i, b[i] = x / (i + 1);                           \
        a = name(a, b);                                                 \
        for (int i = 0; i < (bytes) / 8; i++)                           \
            x += a[i];                                                  \
        return x;                                                       \
    }

VECTORS(narrow, 16, )
#ifdef __x86_64__
VECTORS(wide, 32, __attribute__((target("avx"))))
VECTORS(widest, 64, __attribute__((target("avx512f"))))
#endif

KEEP void under_aligned(void)
{
    FENCE();
}

KEEP long aligned(long x)
{
    _Alignas(256) long room[4] = {x};
    long *volatile address = room;
    under_aligned();
    return *address + (long)address % 256;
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

HIDDEN static void *work(void *unused)
{
    long double sum = 0;
    errno = EDOM;
    for (int i = 0; i < ROUNDS; i++) {
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx512f"))
            sum += use_widest(i);
        if (__builtin_cpu_supports("avx"))
            sum += use_wide(i);
#endif
        sum += use_narrow(i) + (double)aligned(i);
        sum += doubles(i, 1, 2, 3, 4, 5, 6, 7) + extended(i) + jumps_to_variadic(i) + nests(i);
        struct pair pair = longs(i, 1, 2, 3, 4, 5);
        sum += pair.first * pair.second;
    }
    int seen = errno;
    printf("%La errno %d depth %d\n", sum, seen, depth());
    return unused;
}

HIDDEN int main(void)
{
    pthread_t thread;
    work(NULL);
    return pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL);
}
