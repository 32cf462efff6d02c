/* SPDX-License-Identifier: MIT
 *
 * Two ways to broadcast, after the study in Hill, Jarvis, Siniolakis and Vasilev, "Portable and
 * architecture independent parallel performance tuning using a call-graph profiling tool" (1998).
 *
 *     dwell compile mpicc -O2 broadcast.c -o broadcast
 *     dwell run mpirun --oversubscribe -n 16 ./broadcast
 *     dwell imbalance --cost h
 *
 * usage: broadcast [WORDS [ROUNDS]] */
#include <mpi.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))

static int rank, ranks, words, *data;

/* The root sends everything to everyone. */
KEEP int one_stage(void)
{
    MPI_Bcast(data, words, MPI_INT, 0, MPI_COMM_WORLD);
    return MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS;
}

/* The root deals out pieces, and then each rank sends its piece to every other. */
KEEP int two_stage(void)
{
    int piece = words / ranks;
    MPI_Scatter(data, piece, MPI_INT, rank ? data + (size_t)rank * piece : MPI_IN_PLACE, piece,
                MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Request request;
    MPI_Iallgather(MPI_IN_PLACE, piece, MPI_INT, data, piece, MPI_INT, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    return MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS;
}

KEEP int foo(int rounds)
{
    int done = 0;
    for (int i = 0; i < rounds; i++)
        done += one_stage();
    return done;
}

KEEP int bar(int rounds)
{
    int done = 0;
    for (int i = 0; i < rounds; i++)
        done += one_stage();
    for (int i = 0; i < 2 * rounds; i++)
        done += two_stage();
    return done;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    words = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 200000;
    int rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 250;
    data = calloc((size_t)words, sizeof *data);
    int done = foo(rounds) + bar(rounds);
    free(data);
    MPI_Finalize();
    return done != 4 * rounds;
}
