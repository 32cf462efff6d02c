/* SPDX-License-Identifier: MIT
 *
 * Molecular dynamics of a Lennard-Jones crystal, over all pairs. With -DPRODUCTS the force
 * multiplies where it would call pow. With -fopenmp, threads share the pairs. */
#include <dwell.h>
#include <math.h>
#include <stdio.h>

#define KEEP __attribute__((noinline))

enum { SIDE = 10, ATOMS = SIDE * SIDE * SIDE, STEPS = 20, AXES = 3 };

static const double spacing = 1.12, time_step = 0.002;
static double place[ATOMS][AXES], speed[ATOMS][AXES], force[ATOMS * AXES];

static inline double cube(double x)
{
#ifdef PRODUCTS
    return x * x * x;
#else
    return pow(x, 3);
#endif
}

/* A pair takes 23 flops. */
KEEP static void push_apart(int i, double *sums)
{
    for (int j = 0; j < i; j++) {
        double gap[AXES], square = 0;
        for (int k = 0; k < AXES; k++) {
            gap[k] = place[i][k] - place[j][k];
            square += gap[k] * gap[k];
        }
        double inverse = 1 / square, sixth = cube(inverse), size = sixth * (sixth - 0.5) * inverse;
        for (int k = 0; k < AXES; k++) {
            sums[i * AXES + k] += size * gap[k];
            sums[j * AXES + k] -= size * gap[k];
        }
    }
}

/* From memory, each atom's place is read, and its force is read and written, once. */
KEEP static void find_forces(void)
{
    dwell_region_begin("forces");
#pragma omp parallel for schedule(runtime) reduction(+ : force)
    for (int i = 0; i < ATOMS; i++)
        push_apart(i, force);
    dwell_region_work("forces", 23.0 * ATOMS * (ATOMS - 1) / 2, 3.0 * sizeof place);
    dwell_region_end("forces");
}

KEEP static void advance(void)
{
    dwell_region_begin("move");
    for (int i = 0; i < ATOMS; i++) {
        for (int k = 0; k < AXES; k++) {
            speed[i][k] += 48 * time_step * force[i * AXES + k];
            place[i][k] += time_step * speed[i][k];
            force[i * AXES + k] = 0;
        }
    }
    dwell_region_work("move", 4.0 * ATOMS * AXES, 6.0 * sizeof place);
    dwell_region_end("move");
}

int main(void)
{
    for (int i = 0; i < ATOMS; i++)
        for (int k = 0, rest = i; k < AXES; k++, rest /= SIDE)
            place[i][k] = spacing * (rest % SIDE);
    for (int step = 0; step < STEPS; step++) {
        find_forces();
        advance();
    }
    printf("the corner is at %.6f\n", place[0][0]);
    return 0;
}
