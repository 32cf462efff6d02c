/* 111,110 calling contexts of uneven weight, each entered once in a round; with a second argument,
 * nine times as many. usage: bushy ROUNDS [wide] */
#include <stdlib.h>

static volatile unsigned long sink;

#define TEN(each, level, next)                                                              \
    each(level, next, 0) each(level, next, 1) each(level, next, 2) each(level, next, 3)     \
        each(level, next, 4) each(level, next, 5) each(level, next, 6) each(level, next, 7) \
            each(level, next, 8) each(level, next, 9)
#define CALL(level, next, n) next##n(weight + (n) * (n));
#define INNER(level, next, n)                                \
    __attribute__((noinline)) void level##n(unsigned weight) \
    {                                                        \
        calls_##next(weight);                                \
    }
#define LEAF(level, next, n)                                 \
    __attribute__((noinline)) void level##n(unsigned weight) \
    {                                                        \
        for (unsigned i = 0; i < 4 * weight; i++)            \
            sink += i;                                       \
    }
#define CALLER(next)                                                                \
    static inline __attribute__((always_inline)) void calls_##next(unsigned weight) \
    {                                                                               \
        TEN(CALL, , next)                                                           \
        sink++;                                                                     \
    }

TEN(LEAF, leaf, )
CALLER(leaf)
TEN(INNER, twig, leaf)
CALLER(twig)
TEN(INNER, branch, twig)
CALLER(branch)
TEN(INNER, bough, branch)
CALLER(bough)
TEN(INNER, trunk, bough)
CALLER(trunk)

#define NINE(each) each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8)
#define STEM(n) INNER(stem, trunk, n)
#define CALL_STEM(n) stem##n(0);
NINE(STEM)

int main(int argc, char **argv)
{
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 1; round > 0; round--) {
        if (argc > 2) {
            NINE(CALL_STEM)
        } else {
            calls_trunk(0);
        }
    }
    return 0;
}
