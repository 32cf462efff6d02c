/* SPDX-License-Identifier: MIT
 *
 * A matrix product, written as the textbook has it. */
#include <stdio.h>

#define KEEP __attribute__((noinline))

enum { N = 512 };

static double a[N][N], b[N][N], c[N][N];

KEEP static void fill(double matrix[N][N], int seed)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i][j] = (i * seed + j) % 10;
}

KEEP static double row_times_column(int row, int column)
{
    double sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row][k] * b[k][column];
    return sum;
}

KEEP static void multiply(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            c[i][j] = row_times_column(i, j);
}

int main(void)
{
    fill(a, 3);
    fill(b, 7);
    multiply();
    printf("%.0f\n", c[N - 1][N - 1]);
    return 0;
}
