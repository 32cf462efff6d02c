/* dwell-catch.so; see building.h. An auditor starts before the program's libraries are loaded,
 * which for Clang takes longer than dwell does. It has a libc of its own. */
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "toolchain/building.h"

#define COMPILERS "*/?(*-)@(gcc|g++|cc|c++|gfortran|clang|clang++)?(-+([0-9.]))"

static void take_self_out(char **environment)
{
    for (; *environment; environment++) {
        char *end = strncmp(*environment, "LD_AUDIT=", strlen("LD_AUDIT=")) == 0
                        ? strstr(*environment, "/" BUILDING_CATCHER)
                        : NULL;
        if (!end)
            continue;
        char *start = end;
        while (start > *environment + strlen("LD_AUDIT=") && start[-1] != ':')
            start--;
        end += strlen("/" BUILDING_CATCHER);
        memmove(start, end, strlen(end) + 1);
    }
}

static void run_stand_in(char *tool, int count, char **words, char **environment)
{
    char **command = calloc((size_t)count + 2, sizeof *command);
    if (!command)
        return;
    command[0] = tool;
    command[1] = (char *)getauxval(AT_EXECFN);
    memcpy(command + 2, words + 1, ((size_t)count - 1) * sizeof *command);
    take_self_out(environment);
    execve(tool, command, environment);
    free(command);
}

/* sccache would compile in its server, without hooks. */
__attribute__((constructor)) static void catch_compiler(int count, char **words, char **environment)
{
    char program[PATH_MAX] = "", *tool = getenv(BUILDING_TOOL_VARIABLE);
    if (!tool || count < 2 || readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return;
    if (fnmatch(COMPILERS, program, FNM_EXTMATCH) == 0)
        run_stand_in(tool, count, words, environment);
    else if (fnmatch("*/sccache", (char *)getauxval(AT_EXECFN), 0) == 0 && *words[1] != '-')
        execvpe(words[1], words + 1, environment);
}

/* Zero has the dynamic linker unload it. */
unsigned la_version(unsigned version)
{
    (void)version;
    return 0;
}
