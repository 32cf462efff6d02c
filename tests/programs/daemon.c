/* Does what daemons do, under tight limits, and writes to files of its own.
 * usage: daemon [exhausts] */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "growth.h"

/* Returns the size of all that it has written, or that something else has. */
KEEP long serves(int files)
{
    int last = -1;
    for (int file; files-- && (file = open("own", O_RDWR | O_CREAT | O_APPEND, 0666)) >= 0;)
        last = file;
    GROW();
    struct stat status;
    return write(last, "own", 3) == 3 && fstat(last, &status) == 0 ? (long)status.st_size : -1;
}

int main(int argc, char **argv)
{
    for (int file = 3; file < 64; file++)
        close(file);
    print_arcs();
    if (mkdir("elsewhere", 0777) != 0 || chdir("elsewhere") != 0)
        return 1;
    if (fork() != 0)
        return wait(NULL) < 0;
    if (setsid() < 0 || fork() != 0)
        _exit(0);
    close(STDIN_FILENO);
    ARC("main", "serves");
    printf("size %ld\n", serves(is_word(argc, argv, "exhausts") ? 1000 : 2));
    print_arcs();
    return 0;
}
