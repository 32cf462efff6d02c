/* SPDX-License-Identifier: MIT
 * One-sided communication. */
#include "wrapping.h"

static void move(struct dwell_exchange *call, enum dwell_way way, int peer, int count,
                 MPI_Datatype type, MPI_Win window)
{
    dwell_mpi_move(call, dwell_mpi_of_window(call, window), way, peer, 1,
                   dwell_mpi_bytes(count, type));
}

static void swap(struct dwell_exchange *call, int peer, int out_count, int in_count,
                 MPI_Datatype type, MPI_Win window)
{
    move(call, DWELL_WAY_PUT, peer, out_count, type, window);
    move(call, DWELL_WAY_GOT, peer, in_count, type, window);
}

#define WRAP_BOTH(name, starting_name, parameters, arguments, statement)                      \
    WRAP(name, 0, (LIST parameters, MPI_Win window), (LIST arguments, window), statement)     \
    WRAP_STARTING(starting_name, (LIST parameters, MPI_Win window), (LIST arguments, window), \
                  statement)

#define OWN_PARAMETERS int own_count, MPI_Datatype own_type
#define TARGET_PARAMETERS int peer, MPI_Aint place, int count, MPI_Datatype type
#define TRANSFER buffer, own_count, own_type, peer, place, count, type

WRAP_BOTH(Put, Rput, (const void *buffer, OWN_PARAMETERS, TARGET_PARAMETERS), (TRANSFER),
          move(&call, DWELL_WAY_PUT, peer, own_count, own_type, window))
WRAP_BOTH(Get, Rget, (void *buffer, OWN_PARAMETERS, TARGET_PARAMETERS), (TRANSFER),
          move(&call, DWELL_WAY_GOT, peer, count, type, window))
WRAP_BOTH(Accumulate, Raccumulate,
          (const void *buffer, OWN_PARAMETERS, TARGET_PARAMETERS, MPI_Op operation),
          (TRANSFER, operation), move(&call, DWELL_WAY_PUT, peer, own_count, own_type, window))
WRAP_BOTH(Get_accumulate, Rget_accumulate,
          (const void *out, int out_count, MPI_Datatype out_type, void *buffer, OWN_PARAMETERS,
           TARGET_PARAMETERS, MPI_Op operation),
          (out, out_count, out_type, TRANSFER, operation),
          swap(&call, peer, operation == MPI_NO_OP ? 0 : count, count, type, window))
WRAP(Fetch_and_op, 0,
     (const void *out, void *in, MPI_Datatype type, int peer, MPI_Aint place, MPI_Op operation,
      MPI_Win window),
     (out, in, type, peer, place, operation, window),
     swap(&call, peer, operation != MPI_NO_OP, 1, type, window))
WRAP(Compare_and_swap, 0,
     (const void *out, const void *expected, void *in, MPI_Datatype type, int peer, MPI_Aint place,
      MPI_Win window),
     (out, expected, in, type, peer, place, window), swap(&call, peer, 2, 1, type, window))

WRAP(Win_fence, DWELL_EXCHANGE_MAY_MEET, (int promises, MPI_Win window), (promises, window),
     const struct dwell_mpi_members *members = dwell_mpi_of_window(&call, window);
     if (members) call.group = members->group)

WRAP(Win_create, 0,
     (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm communicator, MPI_Win *window),
     (base, size, unit, info, communicator, window), )
WRAP(Win_allocate, 0,
     (MPI_Aint size, int unit, MPI_Info info, MPI_Comm communicator, void *base, MPI_Win *window),
     (size, unit, info, communicator, base, window), )
WRAP(Win_free, 0, (MPI_Win * window), (window), )
WRAP(Win_post, 0, (MPI_Group group, int promises, MPI_Win window), (group, promises, window), )
WRAP(Win_start, 0, (MPI_Group group, int promises, MPI_Win window), (group, promises, window), )
WRAP(Win_complete, 0, (MPI_Win window), (window), )
WRAP(Win_wait, 0, (MPI_Win window), (window), )
WRAP(Win_test, 0, (MPI_Win window, int *done), (window, done), )
WRAP(Win_lock, 0, (int kind, int peer, int promises, MPI_Win window),
     (kind, peer, promises, window), )
WRAP(Win_lock_all, 0, (int promises, MPI_Win window), (promises, window), )
WRAP(Win_unlock, 0, (int peer, MPI_Win window), (peer, window), )
WRAP(Win_unlock_all, 0, (MPI_Win window), (window), )
WRAP(Win_flush, 0, (int peer, MPI_Win window), (peer, window), )
WRAP(Win_flush_local, 0, (int peer, MPI_Win window), (peer, window), )
WRAP(Win_flush_all, 0, (MPI_Win window), (window), )
WRAP(Win_flush_local_all, 0, (MPI_Win window), (window), )
