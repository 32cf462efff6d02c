/* Leaves frames by longjmp, or from a handler by siglongjmp, and then makes calls that could be
 * taken for theirs. usage: jumps [signal] */
#include <setjmp.h>
#include <signal.h>

#include "subject.h"

static jmp_buf landing;
static sigjmp_buf signal_landing;
static int by_signal;

KEEP void handles(int number)
{
    ARC("third", "handles");
    siglongjmp(signal_landing, number);
}

KEEP void third(void)
{
    if (by_signal)
        raise(SIGUSR1);
    longjmp(landing, 1);
}

KEEP void second(void)
{
    CALL(third);
}

KEEP void first(void)
{
    CALL(second);
}

KEEP void small_frame(void)
{
    FENCE();
}

KEEP void large_frame(void)
{
    char room[3000];
    __asm__ volatile("" ::"r"(room) : "memory");
    CALL(small_frame);
}

KEEP void many(long a, long b, long c, long d, long e, long f, long g, long h)
{
    spin(a + b + c + d + e + f + g + h);
}

KEEP void catches(int round)
{
    if (setjmp(landing) == 0) {
        if (sigsetjmp(signal_landing, 1) == 0)
            CALL(first);
    }
    if (round % 5 == 0)
        CALL(small_frame);
    else if (round % 5 == 1)
        CALL(large_frame);
    else if (round % 5 == 2)
        CALL(many, 1, 2, 3, 4, 5, 6, 7, 8);
}

int main(int argc, char **argv)
{
    by_signal = is_word(argc, argv, "signal");
    signal(SIGUSR1, handles);
    for (int i = 0; i < 1000; i++)
        CALL(catches, i);
    print_arcs();
    return 0;
}
