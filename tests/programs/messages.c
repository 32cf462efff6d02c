/* Each way for three ranks to move bytes, in a function of its own that ends with a superstep. */
#include <mpi.h>
#include <pthread.h>

#include "subject.h"

#define WORLD MPI_COMM_WORLD
#define STEP(name, ...)     \
    KEEP void name(void)    \
    {                       \
        __VA_ARGS__;        \
        MPI_Barrier(WORLD); \
        FENCE();            \
    }

static int rank, next, previous, out[400], in[400];
static const int counts[] = {1, 2, 3}, places[] = {0, 10, 20};
static MPI_Request requests[80];
static MPI_Win window;

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
STEP(blocking, if (rank == 0) MPI_Ssend(out, 10, MPI_INT, 2, 0, WORLD);
     if (rank == 2) MPI_Recv(in, 99, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE))
STEP(to_itself,
     MPI_Sendrecv(out, 10, MPI_INT, rank, 0, in, 10, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
     MPI_Send(out, 10, MPI_INT, MPI_PROC_NULL, 0, WORLD))

KEEP void many_requests(void)
{
    for (int i = 0; i < 40; i++) {
        MPI_Irecv(&in[(size_t)i * 10], 10, MPI_INT, previous, i, WORLD, &requests[i]);
        MPI_Isend(out, counts[rank], MPI_INT, next, i, WORLD, &requests[40 + i]);
    }
    int index;
    MPI_Waitany(80, requests, &index, MPI_STATUS_IGNORE);
    MPI_Waitall(80, requests, MPI_STATUSES_IGNORE);
    MPI_Barrier(WORLD);
    FENCE();
}

KEEP void persistent(void)
{
    MPI_Recv_init(in, 10, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Send_init(out, 5, MPI_INT, next, 0, WORLD, &requests[1]);
    for (int i = 0, done; i < 3; i++)
        for (done = !MPI_Startall(2, requests) - 1; !done;)
            MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Barrier(WORLD);
    FENCE();
}

STEP(reduce, MPI_Reduce(out, in, 10, MPI_INT, MPI_SUM, 1, WORLD))
STEP(gather, MPI_Gatherv(out, counts[rank], MPI_INT, in, counts, places, MPI_INT, 0, WORLD))
STEP(scan, MPI_Scan(out, in, 10, MPI_INT, MPI_SUM, WORLD))
STEP(all_to_all, const int own[] = {counts[rank], counts[rank], counts[rank]};
     MPI_Alltoallv(out, own, places, MPI_INT, in, counts, places, MPI_INT, WORLD))
STEP(put, MPI_Win_fence(0, window);
     if (rank) MPI_Put(out, 10, MPI_INT, 0, places[rank], 10, MPI_INT, window);
     MPI_Win_fence(0, window))
STEP(get, if (rank) MPI_Get(out, 10, MPI_INT, 0, 0, 10, MPI_INT, window); MPI_Win_fence(0, window))
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

KEEP void reversed(void)
{
    MPI_Comm group;
    MPI_Comm_split(WORLD, 0, -rank, &group);
    MPI_Bcast(out, 10, MPI_INT, 0, group);
    MPI_Barrier(group);
    MPI_Comm_free(&group);
}

KEEP void two_sides(void)
{
    MPI_Comm side, both;
    MPI_Comm_split(WORLD, rank > 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, !rank, 7, &both);
    MPI_Bcast(out, 10, MPI_INT, rank ? 0 : MPI_ROOT, both);
    MPI_Barrier(both);
    FENCE();
}

KEEP void in_a_row(void)
{
    MPI_Comm row;
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &row);
    MPI_Neighbor_alltoall(out, 10, MPI_INT, in, 10, MPI_INT, row);
    MPI_Barrier(WORLD);
    FENCE();
}

KEEP void in_a_ring(void)
{
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, counts, 1, &next, counts, MPI_INFO_NULL, 0,
                                   &ring);
    MPI_Neighbor_allgather(out, 10, MPI_INT, in, 10, MPI_INT, ring);
    MPI_Barrier(WORLD);
    FENCE();
}

KEEP void *helps(void *unused)
{
    MPI_Bcast(out, 10, MPI_INT, 0, WORLD);
    return unused;
}

STEP(in_a_thread, pthread_t thread; pthread_create(&thread, NULL, helps, NULL);
     pthread_join(thread, NULL))

int main(int argc, char **argv)
{
    int given;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &given);
    MPI_Comm_rank(WORLD, &rank);
    next = (rank + 1) % 3;
    previous = (rank + 2) % 3;
    void *base;
    MPI_Win_allocate(sizeof in, sizeof *in, MPI_INFO_NULL, WORLD, &base, &window);
    void (*const steps[])(void) = {blocking, to_itself, many_requests, persistent, reduce,
                                   gather,   scan,      all_to_all,    put,        get,
                                   reversed, two_sides, in_a_row,      in_a_ring,  in_a_thread};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        steps[i]();
    MPI_Win_free(&window);
    return MPI_Finalize();
}
