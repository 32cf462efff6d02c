/* The symbols by which GNU gprof divides a program's code. They are not its functions: one reaches
 * up to the next, and pieces such as .isra and .cold are none. */
#ifndef SYMBOLS_LANDMARKS_H
#define SYMBOLS_LANDMARKS_H

#include "import/symbols/binary.h"

struct landmark {
    struct range range;
    const char *name;
    bool is_local;
    bool is_function;
};

struct landmark_rules {
    bool skips_locals;
    bool skips_local_labels; /* local symbols that are no functions */
};

/* An array of struct landmark, in order. Names live as long as the binary. */
GArray *landmarks_read(Binary *binary, struct landmark_rules rules);

#endif
