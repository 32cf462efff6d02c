"""What the tests of parallel programs share."""

import json

from harness import DWELL, PROGRAMS

MS = 1e6
MPIS = ["openmpi", "mpich"]
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
    "UCX_TLS": "self,sm",
}


def build_mpi(shop, mpi, source, *flags, compiler="mpicc"):
    path = PROGRAMS / source
    binary = shop.binaries / "-".join([mpi, compiler, path.name, *flags]) / path.stem
    if not binary.exists():
        shop.make(binary, [DWELL, "compile", f"{compiler}.{mpi}", "-O2", *flags, path])
    return binary


def launch(shop, mpi, ranks, *command, **options):
    words = [f"mpirun.{mpi}", "-n", str(ranks), *command]
    return shop.dwell("run", "--", *words, env=MPI_ENVIRONMENT, **options)


def table(shop, *arguments):
    return json.loads(shop.dwell("imbalance", *arguments, "--format", "json").stdout)


def sums(shop, name, cost, workers=None):
    """The number of supersteps, and the sums of their maxima, means and minima."""
    query = "SELECT syncs, max, avg, min FROM imbalance WHERE name GLOB ? AND cost = ?"
    (row,) = shop.rows(query + " AND workers = coalesce(?, workers)", name, cost, workers)
    return tuple(row)


def pairs(shop, *arguments):
    rows = table(shop, "--pairs", *arguments)
    return {(row["from_rank"], row["to_rank"]): row["bytes"] for row in rows}
