"""How much longer instrumented programs run."""

from builds import KINDS, build_all, interleaved, judge, row, run
from workloads import WORKLOADS

TITLES = {
    "gprof": "gprof",
    "dwell": "dwell compile",
    "pg": "dwell, -pg",
    "cyg": "dwell, -finstrument-functions",
    "cyg-empty": "  the same with empty hooks",
    "both": "dwell, -finstrument-functions -pg",
    "both-empty": "  the same with empty hooks",
}


def ratios(workload, repeats):
    binaries = build_all(workload, list(KINDS))
    outputs = {run(binary, "1") for binary in binaries.values()}
    assert len(outputs) == 1, f"the builds of {workload.source} disagree"
    best = interleaved({kind: [path, workload.rounds] for kind, path in binaries.items()}, repeats)
    return {kind: time / best["plain"] for kind, time in best.items()}


def measure(repeats):
    table = {name: ratios(workload, repeats) for name, workload in WORKLOADS.items()}
    added = {kind: sum(found[kind] - 1 for found in table.values()) for kind in TITLES}
    row("\nRun time / plain build".ljust(45), *table, "added")
    for kind, title in TITLES.items():
        row(title, *(f"{found[kind]:.2f}" for found in table.values()), f"{added[kind]:.2f}")
    worst = max((found["dwell"] - 1) / (found["gprof"] - 1) for found in table.values())
    return [
        judge("dwell compile / gprof, added time", added["dwell"] / added["gprof"], 0.5),
        judge("the same on the worst program", worst, 1),
        judge("-finstrument-functions / empty hooks", added["cyg"] / added["cyg-empty"], 2),
        judge("the same with -pg", added["both"] / added["both-empty"], 2),
    ]
