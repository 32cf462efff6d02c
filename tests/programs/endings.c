/* Ends in the middle of a call. usage: endings exit|_exit|abort|segv|int|term|kill|hang */
#include <signal.h>
#include <unistd.h>

#include "subject.h"

KEEP void tick(void)
{
    FENCE();
}

KEEP void ends(const char *how)
{
    MEASURE("ends", spin(30000000));
    print_arcs();
    if (strcmp(how, "exit") == 0)
        exit(3);
    if (strcmp(how, "_exit") == 0)
        _exit(4);
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "segv") == 0)
        *(volatile int *)8 = 0;
    if (strcmp(how, "hang") != 0) {
        signal(SIGINT, SIG_DFL);
        kill(getpid(), *how == 'i' ? SIGINT : *how == 't' ? SIGTERM : SIGKILL);
    }
    sleep(60);
    FENCE();
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 5000; i++)
        CALL(tick);
    CALL(ends, argc > 1 ? argv[1] : "exit");
    return 0;
}
