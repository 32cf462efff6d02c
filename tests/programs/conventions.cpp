// What Clang's assembly has and GCC's has not. Prints what it computes.
#include <cstdarg>
#include <cstdio>

#define KEEP __attribute__((noinline))

thread_local long total;

#ifdef __clang__
#pragma comment(lib, "m")
// Clang's assembler goes back to its own section and dialect.
asm(".section .rodata\n.intel_syntax noprefix\n.byte 7");
#define END_OF_DIALECT
#else
#define END_OF_DIALECT "\n\t.att_syntax"
#endif

__attribute__((used, retain)) static const char kept[] = "retained text";

struct Pad {
    virtual ~Pad() = default;
};

struct Adder {
    virtual double add(int count, ...) = 0;
};

// A call through Adder passes a thunk, which must leave %al alone.
struct Both : Pad, Adder {
    double add(int count, ...) override;
};

KEEP double Both::add(int count, ...)
{
    va_list values;
    va_start(values, count);
    double sum = 0;
    while (count--)
        sum += va_arg(values, double);
    va_end(values);
    return sum;
}

#ifdef __clang__
void odd(long n) asm("odd # one");
#endif

KEEP void odd(long n)
{
    total += n;
}

// At -Os, a conditional jump to the other function.
KEEP void choose(long n)
{
    if (n % 2)
        odd(n);
}

KEEP long in_other_dialect(long n)
{
    asm(".intel_syntax noprefix\n\tinc rdi" END_OF_DIALECT : "+D"(n));
    return n;
}

#ifdef PRESERVES
#define CONVENTION __attribute__((preserve_all))
#else
#define CONVENTION
#endif

extern "C" CONVENTION void __rarely();

#ifndef ELSEWHERE
extern "C" KEEP CONVENTION void __rarely()
{
    static volatile int count;
    count = 1;
}
#endif

// Has a value in every register that it can.
KEEP long crowded(long seed)
{
    long values[13];
#pragma GCC unroll 13
    for (long &value : values) {
        value = seed++;
        asm volatile("" : "+r"(value));
    }
    __rarely();
#pragma GCC unroll 13
    for (long &value : values) {
        asm volatile("" : "+r"(value));
        seed = seed * 3 + value;
    }
    return seed;
}

int main()
{
    Both both;
    Adder *volatile adder = &both;
    double sum = 0;
    for (long i = 0; i < 1000; i++) {
        sum += adder->add(2, 0.5, double(i));
        choose(i);
        total += in_other_dialect(i) + crowded(i);
    }
    std::printf("%g %ld\n", sum, total);
}
