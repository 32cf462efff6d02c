/* SPDX-License-Identifier: MIT
 * Who is in a communicator or a window; and the start and end of MPI. */
#include <sched.h>
#include <stdlib.h>

#include "wrapping.h"

static bool is_locked;
static struct dwell_mpi_members *world;
static int communicator_key = MPI_KEYVAL_INVALID, window_key = MPI_KEYVAL_INVALID;

void dwell_mpi_lock(void)
{
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

void dwell_mpi_unlock(void)
{
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

/* The id does not depend on the members' order, nor on the side. */
static void add_to_group(struct dwell_group *group, const struct dwell_mpi_members *members)
{
    for (int i = 0; i < members->count; i++) {
        uint64_t mixed = (members->ranks[i] + 1ULL) * 0x9e3779b97f4a7c15ULL;
        group->id += (mixed ^ mixed >> 29) * 0xd6e8feb86659fd93ULL;
        group->size++;
        if (members->ranks[i] == DWELL_FOREIGN_RANK)
            group->scope = DWELL_SCOPES;
    }
}

static uint32_t stride_of(const uint32_t *ranks, int count)
{
    uint32_t stride = count > 1 && ranks[1] > ranks[0] ? ranks[1] - ranks[0] : 0;
    for (int i = 1; i < count; i++)
        if (ranks[i] - ranks[i - 1] != stride)
            return 0;
    return stride;
}

/* Frees the group. */
static struct dwell_mpi_members *list(MPI_Group group)
{
    int count;
    MPI_Group all;
    PMPI_Group_size(group, &count);
    PMPI_Comm_group(MPI_COMM_WORLD, &all);
    struct dwell_mpi_members *members = calloc(1, sizeof *members + count * sizeof(uint32_t));
    int *numbers = malloc(count * sizeof *numbers);
    if (members && numbers) {
        for (int i = 0; i < count; i++)
            numbers[i] = i;
        PMPI_Group_translate_ranks(group, count, numbers, all, (int *)members->ranks);
        for (int i = 0; i < count; i++)
            if ((int)members->ranks[i] == MPI_UNDEFINED)
                members->ranks[i] = DWELL_FOREIGN_RANK;
        members->count = count;
        members->stride = stride_of(members->ranks, count);
        members->group.scope = DWELL_SCOPE_RANKS;
        add_to_group(&members->group, members);
        PMPI_Group_rank(group, &members->own);
    }
    free(numbers ? (void *)numbers : members);
    PMPI_Group_free(&all);
    PMPI_Group_free(&group);
    return numbers ? members : NULL;
}

static struct dwell_mpi_members *list_communicator(MPI_Comm communicator)
{
    int is_inter;
    MPI_Group group;
    PMPI_Comm_test_inter(communicator, &is_inter);
    PMPI_Comm_group(communicator, &group);
    struct dwell_mpi_members *near = list(group);
    if (!is_inter || !near)
        return near;
    PMPI_Comm_remote_group(communicator, &group);
    struct dwell_mpi_members *far = list(group);
    if (far) {
        add_to_group(&far->group, near);
        far->is_inter = true;
        far->own = near->own;
    }
    free(near);
    return far;
}

/* Nobody waits in a group of one, and ranks of another job have numbers of their own. */
static struct dwell_mpi_members *judge(struct dwell_mpi_members *members)
{
    if (members && (members->group.scope == DWELL_SCOPES || members->group.size < 2))
        members->group.size = 0;
    return members;
}

static int forget_communicator(MPI_Comm communicator, int key, void *members, void *unused)
{
    (void)communicator, (void)key, (void)unused;
    free(members);
    return MPI_SUCCESS;
}

static int forget_window(MPI_Win window, int key, void *members, void *unused)
{
    (void)window;
    return forget_communicator(MPI_COMM_NULL, key, members, unused);
}

/* False in a program that has only sessions, and so no MPI_COMM_WORLD. */
static bool introduce(struct dwell_exchange *call)
{
    if (!__atomic_load_n(&world, __ATOMIC_ACQUIRE)) {
        int is_ready = false;
        dwell_mpi_lock();
        if (!world && PMPI_Initialized(&is_ready) == MPI_SUCCESS && is_ready) {
            PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_communicator, &communicator_key,
                                    NULL);
            PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, forget_window, &window_key, NULL);
            __atomic_store_n(&world, list_communicator(MPI_COMM_WORLD), __ATOMIC_RELEASE);
        }
        dwell_mpi_unlock();
    }
    if (world)
        dwell_exchange_set_rank(call, (uint32_t)world->own, (uint32_t)world->count);
    return world;
}

const struct dwell_mpi_members *dwell_mpi_of_communicator(struct dwell_exchange *call,
                                                          MPI_Comm communicator)
{
    if (!introduce(call) || communicator == MPI_COMM_WORLD)
        return world;
    struct dwell_mpi_members *members;
    int is_known;
    dwell_mpi_lock();
    PMPI_Comm_get_attr(communicator, communicator_key, &members, &is_known);
    if (!is_known)
        PMPI_Comm_set_attr(communicator, communicator_key,
                           members = judge(list_communicator(communicator)));
    dwell_mpi_unlock();
    return members;
}

const struct dwell_mpi_members *dwell_mpi_of_window(struct dwell_exchange *call, MPI_Win window)
{
    if (!introduce(call))
        return NULL;
    struct dwell_mpi_members *members;
    int is_known;
    dwell_mpi_lock();
    PMPI_Win_get_attr(window, window_key, &members, &is_known);
    if (!is_known) {
        MPI_Group group;
        PMPI_Win_get_group(window, &group);
        PMPI_Win_set_attr(window, window_key, members = judge(list(group)));
    }
    dwell_mpi_unlock();
    return members;
}

void dwell_mpi_move(struct dwell_exchange *call, const struct dwell_mpi_members *members,
                    enum dwell_way way, int first, int count, uint64_t bytes)
{
    if (!members || !bytes || first < 0 || first + count > members->count)
        return;
    int run = members->stride && count > 1 ? count : 1;
    for (int i = first; i < first + count; i += run)
        dwell_exchange_move(
            call, way,
            (struct dwell_peers){members->ranks[i], run > 1 ? members->stride : 1, (uint32_t)run},
            bytes);
}

uint64_t dwell_mpi_bytes(int count, MPI_Datatype type)
{
    MPI_Count size = 0;
    /* With no elements, the type may be null. */
    if (count > 0)
        PMPI_Type_size_x(type, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

WRAP(Init, DWELL_EXCHANGE_STARTS_UP, (int *argc, char ***argv), (argc, argv), introduce(&call))
WRAP(Init_thread, DWELL_EXCHANGE_STARTS_UP, (int *argc, char ***argv, int wanted, int *given),
     (argc, argv, wanted, given), introduce(&call))

WRAPPER(Finalize)(void)
{
    BEGIN(DWELL_EXCHANGE_MAY_MEET);
    bool is_known = call.thread && introduce(&call);
    END(Finalize, (), if (is_known) call.group = world->group);
    return result;
}

__attribute__((constructor(101))) static void watch_bindings(void)
{
    dwell_exchange_watch_bindings((uintptr_t)watch_bindings);
}

/* These wait for others, but move none of the program's data. */
WRAP(Comm_dup, 0, (MPI_Comm old, MPI_Comm *made), (old, made), )
WRAP(Comm_create, 0, (MPI_Comm old, MPI_Group group, MPI_Comm *made), (old, group, made), )
WRAP(Comm_split, 0, (MPI_Comm old, int colour, int key, MPI_Comm *made), (old, colour, key, made), )
WRAP(Comm_split_type, 0, (MPI_Comm old, int type, int key, MPI_Info info, MPI_Comm *made),
     (old, type, key, info, made), )
WRAP(Cart_create, 0,
     (MPI_Comm old, int count, const int *sizes, const int *periods, int reorders, MPI_Comm *made),
     (old, count, sizes, periods, reorders, made), )
WRAP(Cart_sub, 0, (MPI_Comm old, const int *kept, MPI_Comm *made), (old, kept, made), )
WRAP(Intercomm_create, 0,
     (MPI_Comm near, int leader, MPI_Comm bridge, int other, int tag, MPI_Comm *made),
     (near, leader, bridge, other, tag, made), )
