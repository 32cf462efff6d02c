/* Runs a program as if its user had started it, and waits for it. */
#ifndef TOOLCHAIN_LAUNCH_H
#define TOOLCHAIN_LAUNCH_H

#include <sys/resource.h>

#include "base/error.h"

struct launch {
    int exec_errno; /* zero if it started */
    int pid;
    int wait_status;
    bool was_interrupted; /* this process was asked to end meanwhile */
    gint64 start_ns;      /* CLOCK_MONOTONIC */
    gint64 end_ns;
    struct rusage usage;
};

/* Signals that are sent to this process meanwhile are passed on. */
struct launch launch_program(char *const *command, char *const *environment);

/* Takes over `environment`, and returns one with an item more in a list with colons. */
GStrv launch_append(GStrv environment, const char *variable, const char *item);

/* Takes over `environment`, and returns one in which the dynamic linker also loads `library`. */
GStrv launch_preload(GStrv environment, const char *library, bool has_address_sanitizer);

/* Ends this process by the signal that ended the program. */
G_GNUC_NORETURN void launch_raise(int signal_number);

#endif
