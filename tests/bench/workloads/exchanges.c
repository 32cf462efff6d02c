/* Prints the nanoseconds that each kind of parallel call takes. usage: exchanges ranks|threads
 * "steps" only goes through a million supersteps. */
#define _GNU_SOURCE
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 100000, STEPS = 1000000 };

static int rank;
static volatile int sink;

#define MEASURE(name, calls, ...)                                                     \
    do {                                                                              \
        double start = omp_get_wtime();                                               \
        for (int i = 0; i < ROUNDS; i++) {                                            \
            __VA_ARGS__;                                                              \
        }                                                                             \
        if (rank == 0 && omp_get_thread_num() == 0)                                   \
            printf(name ":%f\n", (omp_get_wtime() - start) * 1e9 / ROUNDS / (calls)); \
    } while (0)

static void measure_ranks(void)
{
    int out = 0, in, found;
    MPI_Comm copy;
    MPI_Request requests[2];
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MEASURE("MPI_Iprobe", 1, MPI_Iprobe(MPI_ANY_SOURCE, 9, copy, &found, MPI_STATUS_IGNORE));
    MEASURE("MPI_Irecv, MPI_Isend, MPI_Waitall", 3,
            MPI_Irecv(&in, 1, MPI_INT, !rank, 0, copy, &requests[0]);
            MPI_Isend(&out, 1, MPI_INT, !rank, 0, copy, &requests[1]);
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    MEASURE("MPI_Barrier", 1, MPI_Barrier(copy));
    MEASURE("MPI_Allreduce", 1, MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, copy));
}

static void measure_threads(void)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    MEASURE("OpenMP region", 1, _Pragma("omp parallel num_threads(2)") sink = 1);
#pragma omp parallel num_threads(2)
    {
        MEASURE("OpenMP barrier", 1, _Pragma("omp barrier"));
        /* The time to wake another core varies by more than a call takes. */
        sched_setaffinity(0, sizeof one, &one);
        MEASURE("pthread_barrier_wait, on one core", 2, pthread_barrier_wait(&barrier));
    }
}

__attribute__((noinline)) static void step(void)
{
    for (int i = 0; i < 5000; i++)
        sink = i;
    MPI_Allreduce(MPI_IN_PLACE, &(int){0}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "threads") == 0) {
        measure_threads();
        return 0;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "ranks") == 0)
        measure_ranks();
    for (int i = 0; i < STEPS && strcmp(argv[1], "steps") == 0; i++)
        step();
    return MPI_Finalize();
}
