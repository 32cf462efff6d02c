/* Two loops in one function, of which the second does three times the work.
 * usage: loops MILLISECONDS [kill] */
#include <signal.h>

#include "subject.h"

#define STEP(value) ((value)*6364136223846793005U + (value) / 1000003)

static long long spent[2];

KEEP unsigned long both(unsigned long value)
{
    long long start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < 100003; i++) /* short loop */
        value = STEP(value);         /* short loop */
    long long middle = read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < 300007; i++) /* long loop */
        value = STEP(value);         /* long loop */
    spent[0] += middle - start;
    spent[1] += read_clock(CLOCK_THREAD_CPUTIME_ID) - middle;
    return value;
}

int main(int argc, char **argv)
{
    unsigned long value = 1;
    while (spent[0] + spent[1] < strtol(argv[1], NULL, 10) * 1000000)
        value = both(value);
    printf("time short %lld 0\ntime long %lld 0\n", spent[0], spent[1]);
    return argc > 2 ? raise(SIGKILL) : !value;
}
