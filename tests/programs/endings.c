/* Ends in the middle of a call. usage: endings exit|_exit|abort|segv|kill|hang */
#include <signal.h>
#include <unistd.h>

#include "subject.h"

KEEP void tick(void)
{
    FENCE();
}

KEEP void ends(const char *how)
{
    MEASURE("ends", spin(100000000));
    fflush(stdout);
    if (strcmp(how, "exit") == 0)
        exit(3);
    if (strcmp(how, "_exit") == 0)
        _exit(4);
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "segv") == 0)
        raise(SIGSEGV);
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    sleep(60);
    FENCE();
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 5000; i++)
        tick();
    ends(argc > 1 ? argv[1] : "exit");
    return 0;
}
