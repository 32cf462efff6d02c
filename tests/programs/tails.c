/* Tail calls: direct, indirect, mutual, to leaves and to libraries. usage: tails DEPTH */
#include <unistd.h>

#include "subject.h"

#define JUMP(callee, ...)           \
    do {                            \
        ARC(__func__, #callee);     \
        return callee(__VA_ARGS__); \
    } while (0)

long pong(long n);
long hop(long n);

KEEP long last(long n)
{
    FENCE();
    return n + 1;
}

KEEP long ping(long n)
{
    if (n == 0)
        JUMP(last, n);
    JUMP(pong, n - 1);
}

KEEP long pong(long n)
{
    JUMP(ping, n);
}

static long (*volatile skip_pointer)(long);

KEEP long skip(long n)
{
    if (n == 0)
        return 0;
    JUMP(hop, n - 1);
}

KEEP long hop(long n)
{
    ARC("hop", "skip");
    return skip_pointer(n);
}

__attribute__((weak)) KEEP long replaceable(long n)
{
    FENCE();
    return n * 3;
}

KEEP long to_weak(long n)
{
    JUMP(replaceable, n);
}

KEEP long to_library(const char *text)
{
    return strtol(text, NULL, 10);
}

KEEP void to_free(void *memory)
{
    free(memory);
}

int main(int argc, char **argv)
{
    skip_pointer = skip;
    for (int i = 0; i < 300; i++) {
        CALL(ping, i % 5);
        CALL(hop, i % 5);
        CALL(to_weak, i);
        CALL(to_free, malloc(8));
        CALL(last, i);
    }
    /* The same call, again and again, looks much like a function that jumps to itself. */
    for (int i = 0; i < 300; i++)
        CALL(to_library, "42");
    CALL(ping, argc > 1 ? strtol(argv[1], NULL, 10) : 0);
    print_arcs();
    return 0;
}
