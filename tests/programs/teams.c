/* OpenMP regions with known imbalance, and of each kind. usage: teams
 * triangle|tasks|kinds|reduces */
#include <omp.h>

#include "uneven.h"

enum { ROWS = 64 };

static int total;

KEEP void row(int length)
{
    burn(length * MS / 10);
}

KEEP void count(void)
{
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
}

KEEP void triangle(void)
{
#pragma omp parallel for schedule(runtime) /* the triangle */
    for (int i = 0; i < ROWS; i++)
        row(ROWS - i);
}

KEEP void square(void)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < ROWS; i++)
        row(ROWS / 2);
}

/* One thread has a tenth more. */
KEEP void trapezium(void)
{
#pragma omp parallel
    row(omp_get_thread_num() ? 100 : 110);
}

KEEP void tasks(void)
{
#pragma omp parallel
#pragma omp single nowait
    for (int i = 0; i < ROWS; i++)
#pragma omp task
        row(20);
}

KEEP int reduces(void)
{
    int sum = 0;
#pragma omp parallel reduction(+ : sum) num_threads(6)
    {
        row(omp_get_thread_num() == 3 ? 600 : 1);
        sum++;
    }
    return sum;
}

KEEP void kinds(void)
{
    int sum = 0, shared = 0;
#pragma omp parallel sections
    {
#pragma omp section
        count();
#pragma omp section
        count();
    }
#pragma omp parallel for schedule(dynamic, 3) reduction(+ : sum)
    for (int i = 0; i < ROWS; i++)
        sum += i;
#pragma omp parallel reduction(task, + : sum) num_threads(2)
#pragma omp task in_reduction(+ : sum)
    sum++;
#pragma omp parallel num_threads(2)
    {
        int own;
#pragma omp single copyprivate(own)
        own = 7;
#pragma omp critical
        shared += own;
#pragma omp barrier
#pragma omp parallel num_threads(2)
        count();
    }
#pragma omp parallel
    {
#pragma omp cancel parallel if (omp_get_thread_num() == 0)
#pragma omp barrier
    }
    printf("%d %d %d\n", sum, shared, total);
}

int main(int argc, char **argv)
{
    burn(30 * MS);
    if (is_word(argc, argv, "triangle")) {
        square();
        triangle();
        trapezium();
    }
    if (is_word(argc, argv, "tasks"))
        tasks();
    if (is_word(argc, argv, "kinds"))
        kinds();
    if (is_word(argc, argv, "reduces"))
        printf("%d\n", reduces());
    FENCE();
    return 0;
}
