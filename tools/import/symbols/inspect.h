/* What a program was built with. */
#ifndef SYMBOLS_INSPECT_H
#define SYMBOLS_INSPECT_H

#include <stdbool.h>

struct inspection {
    bool is_binary; /* not a script */
    bool is_static;
    bool has_hooks; /* that lead to glibc, in its own code */
    bool has_runtime;
    bool needs_address_sanitizer;
};

struct inspection inspect_program(const char *path);

#endif
