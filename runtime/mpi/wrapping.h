/* SPDX-License-Identifier: MIT
 *
 * What the wrappers of MPI share. MPIs have no common ABI, so this folder is installed as source,
 * and `dwell compile` builds it with the program's own mpicc. It needs MPI 3.0.
 *
 * The wrappers send no message of their own. */
#ifndef DWELL_MPI_WRAPPING_H
#define DWELL_MPI_WRAPPING_H

#include <mpi.h>
#include <stdbool.h>

#include "dwell_exchange.h"

/* The processes that the ranks of a communicator or a window stand for. */
struct dwell_mpi_members {
    struct dwell_group group; /* of both sides, for an intercommunicator */
    bool is_inter;
    int own;         /* its rank in its own side */
    int count;       /* of the side that it sends to */
    uint32_t stride; /* if their ranks in MPI_COMM_WORLD rise evenly; or zero */
    uint32_t ranks[];
};

/* These make the call's thread one of its rank. Null if the members cannot be known. */
const struct dwell_mpi_members *dwell_mpi_of_communicator(struct dwell_exchange *call,
                                                          MPI_Comm communicator);
const struct dwell_mpi_members *dwell_mpi_of_window(struct dwell_exchange *call, MPI_Win window);

/* `bytes` go to or from each of `count` members from `first` on. Ranks that are none of theirs,
 * such as MPI_PROC_NULL, move nothing. */
void dwell_mpi_move(struct dwell_exchange *call, const struct dwell_mpi_members *members,
                    enum dwell_way way, int first, int count, uint64_t bytes);

uint64_t dwell_mpi_bytes(int count, MPI_Datatype type);

/* Guards what threads share. No call of MPI that can wait may be made under it. */
void dwell_mpi_lock(void);
void dwell_mpi_unlock(void);

/* A program's own wrapper of the function wins. */
#define WRAPPER(name) __attribute__((weak, visibility("default"))) int MPI_##name

#define BEGIN(flags)            \
    struct dwell_exchange call; \
    dwell_exchange_begin(&call, flags, DWELL_HERE())

/* The statements after `arguments` run if the call is being recorded, and has worked. */
#define END(name, arguments, ...)               \
    int result = PMPI_##name arguments;         \
    if (call.thread && result == MPI_SUCCESS) { \
        __VA_ARGS__;                            \
    }                                           \
    dwell_exchange_end(&call)

#define WRAP(name, flags, parameters, arguments, ...) \
    WRAPPER(name) parameters                          \
    {                                                 \
        BEGIN(flags);                                 \
        END(name, arguments, __VA_ARGS__);            \
        return result;                                \
    }

#define LIST(...) __VA_ARGS__

/* The same for the form that returns a request. */
#define WRAP_STARTING(name, parameters, arguments, ...) \
    WRAP(name, 0, (LIST parameters, MPI_Request * request), (LIST arguments, request), __VA_ARGS__)

#endif
