/* SPDX-License-Identifier: MIT
 * Messages from one rank to another. */
#include "requests.h"

static void count_send(struct dwell_exchange *call, int count, MPI_Datatype type, int peer,
                       MPI_Comm communicator)
{
    dwell_mpi_move(call, dwell_mpi_of_communicator(call, communicator), DWELL_WAY_SENT, peer, 1,
                   dwell_mpi_bytes(count, type));
}

static void await_starts(struct dwell_exchange *call, int count, MPI_Datatype type, int peer,
                         MPI_Comm communicator, MPI_Request handle)
{
    const struct dwell_mpi_members *members = dwell_mpi_of_communicator(call, communicator);
    uint64_t bytes = dwell_mpi_bytes(count, type);
    if (members && peer >= 0 && bytes)
        dwell_mpi_await(handle, (struct dwell_mpi_request){true, 0, members->ranks[peer], bytes});
}

static int own_rank(struct dwell_exchange *call, MPI_Comm communicator)
{
    const struct dwell_mpi_members *members = dwell_mpi_of_communicator(call, communicator);
    return members && !members->is_inter ? members->own : MPI_PROC_NULL;
}

/* Requests for nothing may all have one handle. */
static void await_message(int own, int peer, bool is_persistent, MPI_Request handle)
{
    if (peer != MPI_PROC_NULL)
        dwell_mpi_await(handle, (struct dwell_mpi_request){is_persistent, own, 0, 0});
}

#define MESSAGE_PARAMETERS int count, MPI_Datatype type, int peer, int tag, MPI_Comm communicator
#define MESSAGE buffer, count, type, peer, tag, communicator

#define WRAP_SEND(name, starting_name)                                                \
    WRAP(name, 0, (const void *buffer, MESSAGE_PARAMETERS), (MESSAGE),                \
         count_send(&call, count, type, peer, communicator))                          \
    WRAP_STARTING(starting_name, (const void *buffer, MESSAGE_PARAMETERS), (MESSAGE), \
                  count_send(&call, count, type, peer, communicator))                 \
    WRAP_STARTING(name##_init, (const void *buffer, MESSAGE_PARAMETERS), (MESSAGE),   \
                  await_starts(&call, count, type, peer, communicator, *request))

WRAP_SEND(Send, Isend)
WRAP_SEND(Ssend, Issend)
WRAP_SEND(Bsend, Ibsend)
WRAP_SEND(Rsend, Irsend)

WRAP_STARTING(Irecv, (void *buffer, MESSAGE_PARAMETERS), (MESSAGE),
              await_message(own_rank(&call, communicator), peer, false, *request))
WRAP_STARTING(Recv_init, (void *buffer, MESSAGE_PARAMETERS), (MESSAGE),
              await_message(own_rank(&call, communicator), peer, true, *request))

#define WRAP_RECEIVE(name, parameters, arguments, has_come, ...)                            \
    WRAPPER(name)(LIST parameters, MPI_Status * status)                                     \
    {                                                                                       \
        BEGIN(0);                                                                           \
        MPI_Status wanted;                                                                  \
        status = status == MPI_STATUS_IGNORE ? &wanted : status;                            \
        END(name, (LIST arguments, status), __VA_ARGS__;                                    \
            if (has_come) dwell_mpi_receive(&call, own_rank(&call, communicator), status)); \
        return result;                                                                      \
    }

WRAP_RECEIVE(Recv, (void *buffer, MESSAGE_PARAMETERS), (MESSAGE), true, )
WRAP_RECEIVE(Sendrecv,
             (const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
              void *buffer, MESSAGE_PARAMETERS),
             (out, out_count, out_type, to, out_tag, MESSAGE), true,
             count_send(&call, out_count, out_type, to, communicator))
WRAP_RECEIVE(Sendrecv_replace,
             (void *buffer, int count, MPI_Datatype type, int to, int out_tag, int from, int tag,
              MPI_Comm communicator),
             (buffer, count, type, to, out_tag, from, tag, communicator), true,
             count_send(&call, count, type, to, communicator))

/* A matched message is as good as received, and only here is its communicator known. */
WRAP_RECEIVE(Mprobe, (int peer, int tag, MPI_Comm communicator, MPI_Message *message),
             (peer, tag, communicator, message), true, )
WRAP_RECEIVE(Improbe, (int peer, int tag, MPI_Comm communicator, int *found, MPI_Message *message),
             (peer, tag, communicator, found, message), *found, )
WRAP(Mrecv, 0,
     (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
     (buffer, count, type, message, status), )
WRAP(Probe, 0, (int peer, int tag, MPI_Comm communicator, MPI_Status *status),
     (peer, tag, communicator, status), )
WRAP(Iprobe, 0, (int peer, int tag, MPI_Comm communicator, int *found, MPI_Status *status),
     (peer, tag, communicator, found, status), )
