/* What a program was built with. */
#ifndef SYMBOLS_INSPECT_H
#define SYMBOLS_INSPECT_H

#include "import/symbols/binary.h"

struct inspection {
    bool is_binary; /* not a script */
    bool is_static;
    bool has_hooks; /* that lead to glibc, in its own code */
    bool has_runtime;
    bool needs_address_sanitizer;
    bool has_coverage;
};

/* `binary` is null for a script. */
struct inspection inspect_program(Binary *binary);

/* Names the hooks that its own code calls; null if it has none. Where the runtime is linked into
 * it, only debug information tells. */
const char *inspect_hooks(Binary *binary);

#endif
