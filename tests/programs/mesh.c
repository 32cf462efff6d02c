/* Each of 1,000 functions calls each of the first WIDTH. usage: mesh WIDTH */
#include "subject.h"

typedef void node(int width);
extern node *const nodes[];

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X, n) \
    TEN(X, n##0)      \
    TEN(X, n##1)      \
    TEN(X, n##2)      \
    TEN(X, n##3) TEN(X, n##4) TEN(X, n##5) TEN(X, n##6) TEN(X, n##7) TEN(X, n##8) TEN(X, n##9)
#define THOUSAND(X) \
    HUNDRED(X, 0)   \
    HUNDRED(X, 1)   \
    HUNDRED(X, 2)   \
    HUNDRED(X, 3)   \
    HUNDRED(X, 4) HUNDRED(X, 5) HUNDRED(X, 6) HUNDRED(X, 7) HUNDRED(X, 8) HUNDRED(X, 9)

HIDDEN static void call_each(int count, int width)
{
    for (int i = 0; i < count; i++)
        nodes[i](width);
}

#define DEFINE(number)                 \
    KEEP void node_##number(int width) \
    {                                  \
        call_each(width, 0);           \
        FENCE();                       \
    }
#define LIST(number) node_##number,

THOUSAND(DEFINE)
node *const nodes[] = {THOUSAND(LIST)};

int main(int argc, char **argv)
{
    call_each(1000, argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0);
    return 0;
}
