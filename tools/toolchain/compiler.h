/* Adds dwell's hooks and runtime to a compiler's command line. */
#ifndef TOOLCHAIN_COMPILER_H
#define TOOLCHAIN_COMPILER_H

#include "toolchain/installation.h"
#include "toolchain/invocation.h"

struct compile_options {
    gboolean all_calls; /* also hooks inlined functions */
    bool lacks_hooks;   /* its sources get none */
    char *runtime;      /* the folder of another build of libdwell; or null */
    char *mpi;          /* the MPI's C compiler, or "none"; null to go by the command */
};

/* Whether it compiles for another processor or system than dwell's. */
bool compiler_is_foreign(const char *compiler, const struct invocation *invocation);

/* `command` starts with the compiler, or with a launcher such as ccache. */
GStrv compiler_instrument(const char *const *command, const struct compile_options *options,
                          const Installation *installation, GError **error);

#endif
