/* What MPI needs in a link, and in a launch. */
#ifndef TOOLCHAIN_MPI_H
#define TOOLCHAIN_MPI_H

#include "toolchain/installation.h"

/* Whether the name is that of mpicc or one of its like. */
bool mpi_is_compiler(const char *compiler);

/* The mpicc that links this library, from beside it or from the PATH. Null if there is none, or no
 * library. */
char *mpi_find_compiler(const char *library);

/* Returns the paths of objects, which last as long as this process, through any exec. */
GStrv mpi_build_wrappers(const char *compiler, const Installation *installation, GError **error);

/* Takes over the environment, and adds copies of dwell's variables that reach every host. */
GStrv mpi_forward_settings(GStrv environment);

#endif
