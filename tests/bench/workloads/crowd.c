/* One rank of a large job, with over 2,000 calling contexts. usage: crowd RANK RANKS
 * Its BSPlib, in crowd_bsp.c, waits for nobody, so that the ranks can run one after another. */
#include <stdlib.h>

extern int own_rank, all_ranks;
void bsp_sync(void);
void bsp_put(int peer, const void *from, void *to, int offset, int bytes);

static volatile int sink;

#define FIVE(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4)
#define ALL(X) \
    FIVE(X, 1) \
    FIVE(X, 2) FIVE(X, 3) FIVE(X, 4) FIVE(X, 5) FIVE(X, 6) FIVE(X, 7) FIVE(X, 8) FIVE(X, 9)

#define INNER(n)                                      \
    __attribute__((noinline)) void inner##n(void)     \
    {                                                 \
        for (int i = 0; i < (n) + own_rank % 50; i++) \
            sink = i;                                 \
    }
ALL(INNER)

#define NAME(n) inner##n,
static void (*const volatile inners[])(void) = {ALL(NAME)};

#define OUTER(n)                                                    \
    __attribute__((noinline)) void outer##n(void)                   \
    {                                                               \
        for (size_t i = 0; i < sizeof inners / sizeof *inners; i++) \
            inners[i]();                                            \
        bsp_put((own_rank + 1) % all_ranks, NULL, NULL, 0, n);      \
        bsp_sync();                                                 \
        sink = n;                                                   \
    }
ALL(OUTER)

int main(int argc, char **argv)
{
    own_rank = (int)strtol(argv[1], NULL, 10);
    all_ranks = (int)strtol(argv[2], NULL, 10);
#define CALL(n) outer##n();
    for (int i = 0; i < 3; i++) {
        ALL(CALL)
    }
    return argc != 3;
}
