/* SPDX-License-Identifier: MIT
 * Collectives count the bytes that they move logically: as if each rank sent its data straight to
 * every rank that needs it. */
#include <stdlib.h>

#include "wrapping.h"

/* What goes to or from each member. An argument is read only where MPI says that it counts. */
struct side {
    int count;
    const int *counts; /* by member, in the place of `count`; or null */
    MPI_Datatype type;
    const MPI_Datatype *types;
};

#define EVEN(count, type) ((struct side){count, NULL, type, NULL})
#define UNEVEN(counts, type) ((struct side){0, counts, type, NULL})
#define MIXED(counts, types) ((struct side){0, counts, MPI_DATATYPE_NULL, types})

struct collective {
    struct dwell_exchange *call;
    const struct dwell_mpi_members *members;
};

static void with_all(struct collective it, enum dwell_way way, struct side side)
{
    if (!side.counts)
        dwell_mpi_move(it.call, it.members, way, 0, it.members->count,
                       dwell_mpi_bytes(side.count, side.type));
    for (int first = 0, end; side.counts && first < it.members->count; first = end) {
        for (end = first + 1;
             !side.types && end < it.members->count && side.counts[end] == side.counts[first];)
            end++;
        dwell_mpi_move(
            it.call, it.members, way, first, end - first,
            dwell_mpi_bytes(side.counts[first], side.types ? side.types[first] : side.type));
    }
}

static void rooted(struct collective it, int root, enum dwell_way root_way, struct side at_root,
                   struct side at_others)
{
    if (root == (it.members->is_inter ? MPI_ROOT : it.members->own))
        with_all(it, root_way, at_root);
    else if (root >= 0)
        dwell_mpi_move(it.call, it.members,
                       root_way == DWELL_WAY_SENT ? DWELL_WAY_RECEIVED : DWELL_WAY_SENT, root, 1,
                       dwell_mpi_bytes(at_others.count, at_others.type));
}

/* Only a call that may wait has this flag. With nothing to move, MPI need not wait. */
static void meet(struct collective it, struct side in)
{
    if ((it.call->flags & DWELL_EXCHANGE_MAY_MEET) &&
        (in.counts || in.count || it.members->is_inter))
        it.call->group = it.members->group;
}

static void all_to_all(struct collective it, struct side out, struct side in)
{
    with_all(it, DWELL_WAY_SENT, out);
    with_all(it, DWELL_WAY_RECEIVED, in);
    meet(it, in);
}

/* Between two sides, the counts are of the caller's own, and say nothing of the other's. */
static void reduce_and_scatter(struct collective it, struct side pieces)
{
    if (!it.members->is_inter) {
        with_all(it, DWELL_WAY_SENT, pieces);
        with_all(it, DWELL_WAY_RECEIVED,
                 EVEN(pieces.counts ? pieces.counts[it.members->own] : pieces.count, pieces.type));
    }
    meet(it, pieces);
}

static void scan(struct collective it, int count, MPI_Datatype type)
{
    int own = it.members->own;
    uint64_t bytes = dwell_mpi_bytes(count, type);
    dwell_mpi_move(it.call, it.members, DWELL_WAY_RECEIVED, 0, own, bytes);
    dwell_mpi_move(it.call, it.members, DWELL_WAY_SENT, own + 1, it.members->count - own - 1,
                   bytes);
}

struct neighbours {
    int sources, targets;
    int *ranks; /* the sources, the targets, and room for their weights */
};

static struct neighbours list_neighbours(MPI_Comm communicator, int own)
{
    struct neighbours all = {0};
    int kind, is_weighted;
    PMPI_Topo_test(communicator, &kind);
    if (kind == MPI_CART)
        PMPI_Cartdim_get(communicator, &all.sources);
    else if (kind == MPI_GRAPH)
        PMPI_Graph_neighbors_count(communicator, own, &all.sources);
    if (kind == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(communicator, &all.sources, &all.targets, &is_weighted);
    else
        all.targets = all.sources *= kind == MPI_CART ? 2 : 1;
    int count = all.sources + all.targets;
    if (!(all.ranks = calloc(2 * (size_t)count + 1, sizeof(int))))
        return (struct neighbours){0};
    for (int i = 0; kind == MPI_CART && i < count; i += 2)
        PMPI_Cart_shift(communicator, i % all.sources / 2, 1, &all.ranks[i], &all.ranks[i + 1]);
    for (int i = 0; kind == MPI_GRAPH && i < count; i += all.sources)
        PMPI_Graph_neighbors(communicator, own, all.sources, &all.ranks[i]);
    if (kind == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors(communicator, all.sources, all.ranks, all.ranks + count,
                                  all.targets, all.ranks + all.sources,
                                  all.ranks + count + all.sources);
    return all;
}

static void with_neighbours(struct collective it, MPI_Comm communicator, struct side out,
                            struct side in)
{
    struct neighbours all = list_neighbours(communicator, it.members->own);
    for (int i = 0; i < all.sources; i++)
        dwell_mpi_move(it.call, it.members, DWELL_WAY_RECEIVED, all.ranks[i], 1,
                       dwell_mpi_bytes(in.counts ? in.counts[i] : in.count, in.type));
    for (int i = 0; i < all.targets; i++)
        dwell_mpi_move(it.call, it.members, DWELL_WAY_SENT, all.ranks[all.sources + i], 1,
                       dwell_mpi_bytes(out.counts ? out.counts[i] : out.count, out.type));
    free(all.ranks);
}

#define COUNT(statement)                                                            \
    struct collective it = {&call, dwell_mpi_of_communicator(&call, communicator)}; \
    if (it.members)                                                                 \
    statement

#define WRAP_BOTH(name, starting_name, flags, parameters, arguments, statement)                 \
    WRAP(name, flags, (LIST parameters, MPI_Comm communicator), (LIST arguments, communicator), \
         COUNT(statement))                                                                      \
    WRAP_STARTING(starting_name, (LIST parameters, MPI_Comm communicator),                      \
                  (LIST arguments, communicator), COUNT(statement))

#define MEETS DWELL_EXCHANGE_MAY_MEET
#define OUT_PARAMETERS const void *out, int out_count, MPI_Datatype out_type
#define OUT out, out_count, out_type
#define OUTS_PARAMETERS \
    const void *out, const int *out_counts, const int *out_places, MPI_Datatype out_type
#define OUTS out, out_counts, out_places, out_type
#define IN_PARAMETERS void *in, int in_count, MPI_Datatype in_type
#define IN in, in_count, in_type
#define INS_PARAMETERS void *in, const int *in_counts, const int *in_places, MPI_Datatype in_type
#define INS in, in_counts, in_places, in_type
#define REDUCTION_PARAMETERS \
    const void *out, void *in, int count, MPI_Datatype type, MPI_Op operation
#define REDUCTION out, in, count, type, operation
#define UNLESS_IN_PLACE(side, otherwise) (out == MPI_IN_PLACE ? (otherwise) : (side))

WRAP(Barrier, MEETS, (MPI_Comm communicator), (communicator), COUNT(call.group = it.members->group))
WRAP_STARTING(Ibarrier, (MPI_Comm communicator), (communicator), )

WRAP_BOTH(Bcast, Ibcast, 0, (IN_PARAMETERS, int root), (IN, root),
          rooted(it, root, DWELL_WAY_SENT, EVEN(in_count, in_type), EVEN(in_count, in_type)))
WRAP_BOTH(Scatter, Iscatter, 0, (OUT_PARAMETERS, IN_PARAMETERS, int root), (OUT, IN, root),
          rooted(it, root, DWELL_WAY_SENT, EVEN(out_count, out_type), EVEN(in_count, in_type)))
WRAP_BOTH(Scatterv, Iscatterv, 0, (OUTS_PARAMETERS, IN_PARAMETERS, int root), (OUTS, IN, root),
          rooted(it, root, DWELL_WAY_SENT, UNEVEN(out_counts, out_type), EVEN(in_count, in_type)))
WRAP_BOTH(Gather, Igather, 0, (OUT_PARAMETERS, IN_PARAMETERS, int root), (OUT, IN, root),
          rooted(it, root, DWELL_WAY_RECEIVED, EVEN(in_count, in_type), EVEN(out_count, out_type)))
WRAP_BOTH(Gatherv, Igatherv, 0, (OUT_PARAMETERS, INS_PARAMETERS, int root), (OUT, INS, root),
          rooted(it, root, DWELL_WAY_RECEIVED, UNEVEN(in_counts, in_type),
                 EVEN(out_count, out_type)))
WRAP_BOTH(Reduce, Ireduce, 0, (REDUCTION_PARAMETERS, int root), (REDUCTION, root),
          rooted(it, root, DWELL_WAY_RECEIVED, EVEN(count, type), EVEN(count, type)))
WRAP_BOTH(Scan, Iscan, 0, (REDUCTION_PARAMETERS), (REDUCTION), scan(it, count, type))
WRAP_BOTH(Exscan, Iexscan, 0, (REDUCTION_PARAMETERS), (REDUCTION), scan(it, count, type))

WRAP_BOTH(Allreduce, Iallreduce, MEETS, (REDUCTION_PARAMETERS), (REDUCTION),
          all_to_all(it, EVEN(count, type), EVEN(count, type)))
WRAP_BOTH(Allgather, Iallgather, MEETS, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN),
          all_to_all(it, UNLESS_IN_PLACE(EVEN(out_count, out_type), EVEN(in_count, in_type)),
                     EVEN(in_count, in_type)))
WRAP_BOTH(Allgatherv, Iallgatherv, MEETS, (OUT_PARAMETERS, INS_PARAMETERS), (OUT, INS),
          all_to_all(it,
                     UNLESS_IN_PLACE(EVEN(out_count, out_type),
                                     EVEN(in_counts[it.members->own], in_type)),
                     UNEVEN(in_counts, in_type)))
WRAP_BOTH(Alltoall, Ialltoall, MEETS, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN),
          all_to_all(it, UNLESS_IN_PLACE(EVEN(out_count, out_type), EVEN(in_count, in_type)),
                     EVEN(in_count, in_type)))
WRAP_BOTH(Alltoallv, Ialltoallv, MEETS, (OUTS_PARAMETERS, INS_PARAMETERS), (OUTS, INS),
          all_to_all(it, UNLESS_IN_PLACE(UNEVEN(out_counts, out_type), UNEVEN(in_counts, in_type)),
                     UNEVEN(in_counts, in_type)))
WRAP_BOTH(Alltoallw, Ialltoallw, MEETS,
          (const void *out, const int *out_counts, const int *out_places,
           const MPI_Datatype *out_types, void *in, const int *in_counts, const int *in_places,
           const MPI_Datatype *in_types),
          (out, out_counts, out_places, out_types, in, in_counts, in_places, in_types),
          all_to_all(it, UNLESS_IN_PLACE(MIXED(out_counts, out_types), MIXED(in_counts, in_types)),
                     MIXED(in_counts, in_types)))
WRAP_BOTH(Reduce_scatter_block, Ireduce_scatter_block, MEETS, (REDUCTION_PARAMETERS), (REDUCTION),
          reduce_and_scatter(it, EVEN(count, type)))
WRAP_BOTH(Reduce_scatter, Ireduce_scatter, MEETS,
          (const void *out, void *in, const int *counts, MPI_Datatype type, MPI_Op operation),
          (out, in, counts, type, operation), reduce_and_scatter(it, UNEVEN(counts, type)))

#define WRAP_NEIGHBOURS(name, parameters, arguments, out_side, in_side)    \
    WRAP_BOTH(Neighbor_##name, Ineighbor_##name, 0, parameters, arguments, \
              with_neighbours(it, communicator, out_side, in_side))

WRAP_NEIGHBOURS(allgather, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN), EVEN(out_count, out_type),
                EVEN(in_count, in_type))
WRAP_NEIGHBOURS(allgatherv, (OUT_PARAMETERS, INS_PARAMETERS), (OUT, INS), EVEN(out_count, out_type),
                UNEVEN(in_counts, in_type))
WRAP_NEIGHBOURS(alltoall, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN), EVEN(out_count, out_type),
                EVEN(in_count, in_type))
WRAP_NEIGHBOURS(alltoallv, (OUTS_PARAMETERS, INS_PARAMETERS), (OUTS, INS),
                UNEVEN(out_counts, out_type), UNEVEN(in_counts, in_type))
