/* The loops that find a machine's ceilings, in the widest vectors that it has. */
#ifndef TOOLCHAIN_KERNELS_H
#define TOOLCHAIN_KERNELS_H

#include <stddef.h>

#include "base/ceilings.h"

/* The triad's arrays are aligned to the first, and their length is a multiple of the second. */
enum { KERNEL_ALIGNMENT = 64, KERNEL_STEP = 32 };

struct kernels {
    /* Multiplies and adds in registers. Returns the number of operations. */
    double (*compute[PRECISIONS])(long rounds);
    /* STREAM's a = b + s c, over and over. */
    void (*triad)(double *a, const double *b, const double *c, size_t length, long rounds);
};

const struct kernels *kernels_choose(void);

#endif
