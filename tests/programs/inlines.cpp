/* Spends its time two inlined calls deep, in two threads. Its branches go both ways. */
#include <cstdio>
#include <thread>

#define INLINE inline __attribute__((always_inline))

namespace mixing
{

template <typename Number> INLINE Number stir(Number value)
{
    return value / 1000003 % 999983 + value * 3; /* the work */
}

INLINE unsigned long knead(unsigned long value, long steps)
{
    for (long i = 0; i < steps; i++)
        value = stir(value); /* the inner call */
    return value;
}

} // namespace mixing

template <typename Number> __attribute__((noinline)) Number clip(Number value)
{
    if (value > 3 && value < 8)
        return 0;
    return value;
}

__attribute__((noinline)) unsigned long bake(long steps)
{
    return mixing::knead(static_cast<unsigned long>(steps), steps); /* the outer call */
}

int main(int argc, char **)
{
    double sum = 0;
    for (int i = 0; i < 10; i++)
        sum += i % 3 ? clip(i) : clip(0.5 * i);
    if (argc > 5)
        std::puts("never printed");
    unsigned long results[2];
    std::thread([&] { results[0] = bake(10000000L * argc); }).join();
    results[1] = bake(30000000L * argc);
    std::printf("%g %lu\n", sum, results[0] + results[1]);
}
