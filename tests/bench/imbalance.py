"""What the wrappers of parallel libraries cost, and how the import of ranks scales."""

import os

from builds import DWELL, HERE, SCRATCH, WORK, clear_scratch, judge, row, run, seconds

SOURCES = HERE / "workloads"
ENVIRONMENT = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
MPIRUN = ["mpirun.openmpi", "--oversubscribe", "-n", "2"]
NOT_WAITING = ["MPI_Iprobe", "MPI_Irecv, MPI_Isend, MPI_Waitall"]


def measure_calls(binaries, repeats):
    best = {kind: {} for kind in binaries}
    for _ in range(repeats):
        for kind, binary in binaries.items():
            clear_scratch()
            text = run(*MPIRUN, binary, "ranks", env=ENVIRONMENT) + run(binary, "threads")
            for name, ns in (line.split(":") for line in text.splitlines()):
                best[kind][name] = min(best[kind].get(name, float("inf")), float(ns))
    row("\nNanoseconds for each call".ljust(45), *best)
    for name in best["plain"]:
        row(name, *(f"{times[name]:.0f}" for times in best.values()))
    added = {name: (best["dwell"][name] - ns) / 1000 for name, ns in best["plain"].items()}
    return [
        judge("added to a call that does not wait", max(map(added.get, NOT_WAITING)), 0.3, " µs"),
        judge("added to any other", max(added.values()), 2, " µs"),
    ]


def measure_steps(binary):
    clear_scratch()
    run(*MPIRUN, binary, "steps", env=ENVIRONMENT)
    size = max(path.stat().st_size for path in SCRATCH.rglob("*.dwell"))
    print(f"  a million supersteps of two ranks import in {seconds(DWELL, 'import'):.2f} s")
    return judge("and take, for each", size / 1e6, 64, " MB")


def import_crowd(ranks):
    """The seconds and the gigabytes."""
    clear_scratch()
    for rank in range(ranks):
        run(WORK / "crowd", str(rank), str(ranks), env={**os.environ, "DWELL_RUN": "crowd"})
    run("/usr/bin/time", "-o", "usage", "-f", "%e %M", DWELL, "import")
    took, kilobytes = map(float, (SCRATCH / "usage").read_text().split())
    print(f"  {ranks} ranks: dwell imbalance takes {seconds(DWELL, 'imbalance'):.2f} s")
    return took, kilobytes / 1e6


def measure(repeats):
    binaries = {kind: WORK / f"exchanges.{kind}" for kind in ("plain", "dwell")}
    command = ["mpicc.openmpi", "-O2", "-fopenmp", SOURCES / "exchanges.c", "-o"]
    plain = seconds(*command, binaries["plain"])
    added = seconds(DWELL, "compile", *command, binaries["dwell"]) - plain
    run("gcc", "-O2", "-c", SOURCES / "crowd_bsp.c")
    run(DWELL, "compile", "gcc", "-O2", SOURCES / "crowd.c", "crowd_bsp.o", "-o", WORK / "crowd")
    met = [*measure_calls(binaries, repeats), measure_steps(binaries["dwell"])]
    print(f"  a link with MPI takes {added:.2f} s more")
    (few, _), (many, gigabytes) = import_crowd(102), import_crowd(1024)
    return met + [
        judge("import of 1,024 ranks", many, 10, " s"),
        judge("its memory", gigabytes, 1, " GB"),
        judge("against that of 102 ranks", many / few, 13),
    ]
