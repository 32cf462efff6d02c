/* SPDX-License-Identifier: MIT
 *
 * A matrix product in blocks that fit in the cache. It takes 2 n^3 flops. Each block of C is read
 * and written once, and A and B are read n / BLOCK times: 2 n^3 / BLOCK + 2 n^2 numbers of 8 bytes,
 * an intensity of nearly BLOCK / 8.
 *
 *     dwell compile gcc -O3 -march=native blocked.c -o blocked
 *     dwell run ./blocked && dwell regions --roofline */
#include <dwell.h>
#include <stdio.h>
#include <stdlib.h>

/* Rows a power of two apart would compete for the same places in the cache. */
enum { N = 1024, BLOCK = 128, ROW = N + 8 };

static double a[N][ROW], b[N][ROW], c[N][ROW];

static void multiply_blocks(int row, int column, int inner)
{
    for (int i = row; i < row + BLOCK; i++)
        for (int k = inner; k < inner + BLOCK; k++)
            for (int j = column; j < column + BLOCK; j++)
                c[i][j] += a[i][k] * b[k][j];
}

static void multiply(void)
{
    const double n = N;
    dwell_region_begin("product");
    for (int row = 0; row < N; row += BLOCK)
        for (int column = 0; column < N; column += BLOCK)
            for (int inner = 0; inner < N; inner += BLOCK)
                multiply_blocks(row, column, inner);
    dwell_region_work("product", 2 * n * n * n,
                      sizeof(double) * (2 * n * n * n / BLOCK + 2 * n * n));
    dwell_region_end("product");
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = i + j;
            b[i][j] = i - j;
            c[i][j] = 1;
        }
    }
    multiply();
    printf("%.0f\n", c[N - 1][0]);
    return EXIT_SUCCESS;
}
