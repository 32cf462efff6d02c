#include "toolchain/kernels.h"

/* Enough to hide the latency of each unit, and few enough to stay in registers. */
#ifdef __x86_64__
#define CHAINS 12
#else
#define CHAINS 24
#endif

#define UNROLLED _Pragma("GCC unroll 24")

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_COMPUTE(name, attributes, type, width)                                      \
    attributes static double name(long rounds)                                             \
    {                                                                                      \
        typedef type vector __attribute__((vector_size(width)));                           \
        static volatile type half = 0.5;                                                   \
        vector sums[CHAINS], factor = (vector){0} + half;                                  \
        UNROLLED for (int i = 0; i < CHAINS; i++) sums[i] = (vector){0} + half;            \
        for (long round = 0; round < rounds; round++) {                                    \
            UNROLLED for (int i = 0; i < CHAINS; i++) sums[i] = sums[i] * factor + factor; \
        }                                                                                  \
        UNROLLED for (int i = 0; i < CHAINS; i++)                                          \
        {                                                                                  \
            volatile vector result = sums[i];                                              \
            (void)result;                                                                  \
        }                                                                                  \
        return 2.0 * CHAINS * width / sizeof(type) * (double)rounds;                       \
    }

#define DEFINE_KERNELS(name, attributes, width)                                        \
    DEFINE_COMPUTE(name##_doubles, attributes, double, width)                          \
    DEFINE_COMPUTE(name##_singles, attributes, float, width)                           \
    attributes static void name##_triad(double *a, const double *b, const double *c,   \
                                        size_t length, long rounds)                    \
    {                                                                                  \
        typedef double vector __attribute__((vector_size(width), may_alias));          \
        for (long round = 0; round < rounds; round++) {                                \
            for (size_t i = 0; i < length; i += KERNEL_STEP) {                         \
                UNROLLED for (size_t j = 0; j < KERNEL_STEP; j += width / sizeof *a) * \
                    (vector *)&a[i + j] =                                              \
                    *(const vector *)&b[i + j] + 3 * *(const vector *)&c[i + j];       \
            }                                                                          \
            __asm__ volatile("" : : : "memory");                                       \
        }                                                                              \
    }                                                                                  \
    static const struct kernels name = {{name##_doubles, name##_singles}, name##_triad};
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_KERNELS(plain, , 16)

#ifdef __x86_64__
DEFINE_KERNELS(avx, __attribute__((target("avx"))), 32)
DEFINE_KERNELS(fused, __attribute__((target("avx,fma"))), 32)
DEFINE_KERNELS(avx512, __attribute__((target("avx512f"))), 64)
#endif

const struct kernels *kernels_choose(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return &avx512;
    if (__builtin_cpu_supports("avx"))
        return __builtin_cpu_supports("fma") ? &fused : &avx;
#endif
    return &plain;
}
