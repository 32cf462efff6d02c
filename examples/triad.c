/* SPDX-License-Identifier: MIT
 *
 * STREAM's triad, on arrays that no cache holds. Each element takes 2 flops and moves 24 bytes, an
 * intensity of 1/12.
 *
 *     dwell compile gcc -O3 -march=native triad.c -o triad
 *     dwell run ./triad && dwell regions --roofline */
#include <dwell.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 16 * 1000 * 1000, SWEEPS = 20 };

static double a[LENGTH], b[LENGTH], c[LENGTH];

static void triad(double scalar)
{
    dwell_region_begin("triad");
    for (long i = 0; i < LENGTH; i++)
        a[i] = b[i] + scalar * c[i];
    dwell_region_work("triad", 2.0 * LENGTH, 3.0 * sizeof(double) * LENGTH);
    dwell_region_end("triad");
}

int main(void)
{
    for (long i = 0; i < LENGTH; i++)
        a[i] = b[i] = c[i] = (double)i;
    for (int sweep = 1; sweep <= SWEEPS; sweep++)
        triad(sweep);
    printf("%.0f\n", a[LENGTH - 1]);
    return EXIT_SUCCESS;
}
