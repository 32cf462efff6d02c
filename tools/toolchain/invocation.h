/* What a compiler's command line asks for. */
#ifndef TOOLCHAIN_INVOCATION_H
#define TOOLCHAIN_INVOCATION_H

#include <stdbool.h>

enum product { PRODUCT_NOTHING, PRODUCT_OBJECTS, PRODUCT_EXECUTABLE, PRODUCT_SHARED_LIBRARY };

struct invocation {
    enum product product;
    const char *target;      /* Clang's, interned; or null */
    const char *source;      /* the first, interned; or null */
    const char *mpi_library; /* the same, for the real path of one that it links */
    bool only_preprocesses;
    bool names_runtime;      /* as `dwell compile` does */
    bool is_configure_check; /* by Autoconf, CMake or Meson */
    bool is_32_bit;
    bool is_static;
    bool hides_symbols;      /* the linker is told what to export */
    bool names_hooks;        /* -finstrument-functions, in any form */
    bool reserves_registers; /* its code may not leave hooks the registers that the ABI does */
    bool skips_assembler;    /* Clang cannot be made to hand all its code to GNU as */
    bool may_be_library;     /* its code is position-independent */
    bool uses_openmp;
    bool names_libgomp;
    bool names_libomp;
    bool may_use_bsplib;
};

/* Whether an argument names a library to link. */
bool invocation_is_library(const char *previous, const char *word);

/* `arguments` come after the compiler's name, and are ended by null. Response files are read. */
struct invocation invocation_read(const char *const *arguments);

#endif
