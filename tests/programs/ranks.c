/* MPI programs with known imbalance. usage: ranks force|rotate|split|halo|die|pause|threads */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>

#include "dwell.h"
#include "uneven.h"

enum { ROUNDS = 12 };

static int rank, ranks;

KEEP void force(int is_slow)
{
    burn((is_slow ? 12 : 4) * MS);
}

KEEP void integrate(void)
{
    burn(3 * MS);
}

KEEP void thermo(MPI_Comm group)
{
    double energy = rank;
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, group);
    FENCE();
}

KEEP void exchange(void)
{
    char halo[100] = "";
    MPI_Sendrecv_replace(halo, sizeof halo, MPI_CHAR, (rank + 1) % ranks, 0,
                         (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

#ifdef _OPENMP
#include <omp.h>

KEEP void hybrid(void)
{
#pragma omp parallel num_threads(2)
    force(rank == 1 && omp_get_thread_num() == 1);
    thermo(MPI_COMM_WORLD);
}
#endif

/* Both threads of rank 1 are slow. */
KEEP void *on_a_copy(void *copy)
{
    for (int i = 0; i < ROUNDS; i++) {
        force(rank == 1);
        thermo(*(MPI_Comm *)copy);
    }
    return NULL;
}

KEEP int in_two_threads(void)
{
    MPI_Comm copies[2];
    pthread_t thread;
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[1]);
    pthread_create(&thread, NULL, on_a_copy, &copies[1]);
    on_a_copy(&copies[0]);
    pthread_join(thread, NULL);
    return MPI_Finalize();
}

int main(int argc, char **argv)
{
    int given;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &given);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm group = MPI_COMM_WORLD;
    if (is_word(argc, argv, "split"))
        MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &group);
    MPI_Barrier(MPI_COMM_WORLD);
    if (is_word(argc, argv, "threads"))
        return in_two_threads();
    for (int i = 0; i < ROUNDS; i++) {
#ifdef _OPENMP
        hybrid();
        continue;
#endif
        if (is_word(argc, argv, "pause") && i % 4 < 2)
            i % 4 ? dwell_resume() : dwell_pause();
        force(rank == (is_word(argc, argv, "rotate") ? i % ranks : 1));
        integrate();
        if (is_word(argc, argv, "die") && rank == 1 && i == ROUNDS / 2)
            (void)raise(SIGKILL);
        if (is_word(argc, argv, "halo"))
            exchange();
        else
            thermo(group);
    }
    return MPI_Finalize();
}
