/* SPDX-License-Identifier: MIT */
#include "requests.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 12, FEW = 32 };

struct entry {
    struct entry *next;
    MPI_Request handle;
    struct dwell_mpi_request request;
};

static struct entry *buckets[1 << BUCKET_BITS];

static struct entry **bucket_of(MPI_Request handle)
{
    return &buckets[(uintptr_t)handle * 0x9e3779b97f4a7c15ULL >> (64 - BUCKET_BITS)];
}

/* Another thread may get the handle again before the first has come here, so entries queue. */
void dwell_mpi_await(MPI_Request handle, struct dwell_mpi_request request)
{
    struct entry *entry = malloc(sizeof *entry), **place = bucket_of(handle);
    if (!entry)
        return;
    *entry = (struct entry){NULL, handle, request};
    dwell_mpi_lock();
    while (*place)
        place = &(*place)->next;
    *place = entry;
    dwell_mpi_unlock();
}

/* Forgets it too, if it is not persistent or `is_freed`. */
static bool find(MPI_Request handle, bool is_freed, struct dwell_mpi_request *request)
{
    struct entry **place = bucket_of(handle), *gone = NULL;
    dwell_mpi_lock();
    while (*place && (*place)->handle != handle)
        place = &(*place)->next;
    bool is_found = *place;
    if (is_found)
        *request = (*place)->request;
    if (is_found && (is_freed || !request->is_persistent)) {
        gone = *place;
        *place = gone->next;
    }
    dwell_mpi_unlock();
    free(gone);
    return is_found;
}

void dwell_mpi_receive(struct dwell_exchange *call, int own, const MPI_Status *status)
{
    MPI_Count bytes;
    int was_cancelled;
    if (status->MPI_SOURCE == own || status->MPI_SOURCE < 0)
        return;
    dwell_mpi_of_communicator(call, MPI_COMM_WORLD);
    PMPI_Test_cancelled(status, &was_cancelled);
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    if (!was_cancelled && bytes > 0)
        dwell_exchange_move(call, DWELL_WAY_RECEIVED,
                            (struct dwell_peers){DWELL_FOREIGN_RANK, 1, 1}, (uint64_t)bytes);
}

static void start(struct dwell_exchange *call, const MPI_Request *handles, int count)
{
    struct dwell_mpi_request request;
    /* The thread may have made no other call, and so have no rank yet. */
    dwell_mpi_of_communicator(call, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        if (find(handles[i], false, &request))
            dwell_exchange_move(call, DWELL_WAY_SENT, (struct dwell_peers){request.peer, 1, 1},
                                request.bytes);
}

WRAP(Start, 0, (MPI_Request * handle), (handle), start(&call, handle, 1))
WRAP(Startall, 0, (int count, MPI_Request *handles), (count, handles), start(&call, handles, count))

WRAPPER(Request_free)(MPI_Request *handle)
{
    struct dwell_mpi_request request;
    if (handle)
        find(*handle, true, &request);
    return PMPI_Request_free(handle);
}

/* MPI overwrites the handles of what completes, and the program may want no statuses. */
struct completion {
    MPI_Request *handles; /* null without memory */
    MPI_Status *statuses;
    void *allocated;
    MPI_Request few_handles[FEW];
    MPI_Status few_statuses[FEW];
};

static MPI_Status *prepare(struct completion *completion, int count, const MPI_Request *handles,
                           MPI_Status *statuses)
{
    MPI_Status *own = completion->few_statuses;
    completion->handles = handles && count > 0 ? completion->few_handles : NULL;
    completion->allocated = NULL;
    if (completion->handles && count > FEW) {
        completion->handles = completion->allocated =
            malloc((count + 1) * (sizeof *own + sizeof(MPI_Request)));
        own = (MPI_Status *)(completion->handles + count + count % 2);
    }
    if (completion->handles)
        memcpy(completion->handles, handles, count * sizeof(MPI_Request));
    // NOLINTNEXTLINE(misc-redundant-expression): only some MPIs make them equal
    bool is_ignored = statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
    return completion->statuses = completion->handles && is_ignored ? own : statuses;
}

/* Without `indices`, they are the first `count`. */
static void complete(struct dwell_exchange *call, const struct completion *completion, int count,
                     const int *indices)
{
    struct dwell_mpi_request request;
    for (int i = 0; completion->handles && i < count; i++)
        if (find(completion->handles[indices ? indices[i] : i], false, &request) &&
            !request.bytes && call->thread)
            dwell_mpi_receive(call, request.own, &completion->statuses[i]);
}

/* Handles are forgotten even where the call is not being recorded. */
#define WRAP_COMPLETION(name, parameters, arguments, count, completed, indices) \
    WRAPPER(name)(LIST parameters, MPI_Status * statuses)                       \
    {                                                                           \
        BEGIN(0);                                                               \
        struct completion completion;                                           \
        statuses = prepare(&completion, count, handles, statuses);              \
        int result = PMPI_##name(LIST arguments, statuses);                     \
        if (result == MPI_SUCCESS)                                              \
            complete(&call, &completion, completed, indices);                   \
        free(completion.allocated);                                             \
        dwell_exchange_end(&call);                                              \
        return result;                                                          \
    }

WRAP_COMPLETION(Wait, (MPI_Request * handles), (handles), 1, 1, NULL)
WRAP_COMPLETION(Test, (MPI_Request * handles, int *done), (handles, done), 1, *done != 0, NULL)
WRAP_COMPLETION(Waitall, (int count, MPI_Request *handles), (count, handles), count, count, NULL)
WRAP_COMPLETION(Testall, (int count, MPI_Request *handles, int *done), (count, handles, done),
                count, *done ? count : 0, NULL)
WRAP_COMPLETION(Waitany, (int count, MPI_Request *handles, int *index), (count, handles, index),
                count, *index != MPI_UNDEFINED, index)
WRAP_COMPLETION(Testany, (int count, MPI_Request *handles, int *index, int *done),
                (count, handles, index, done), count, *done &&*index != MPI_UNDEFINED, index)
WRAP_COMPLETION(Waitsome, (int count, MPI_Request *handles, int *done, int *indices),
                (count, handles, done, indices), count, *done, indices)
WRAP_COMPLETION(Testsome, (int count, MPI_Request *handles, int *done, int *indices),
                (count, handles, done, indices), count, *done, indices)
