"""How much longer instrumented programs run."""

from builds import SETTINGS, build_all, in_threads, interleaved, judge, row, run, title_of
from workloads import LONG_CALLS, OTHERS, WORKLOADS

TITLES = {
    "gprof": "gprof",
    "dwell": "dwell compile",
    "both": "dwell, -finstrument-functions -pg",
    "both-empty": "  the same with empty hooks",
    "pg": "dwell, -pg",
    "cyg": "dwell, -finstrument-functions",
    "cyg-empty": "  the same with empty hooks",
}
USUAL_KINDS = ["gprof", "dwell", "both", "both-empty"]


def ratios(workload, kinds, family, threads, repeats):
    binaries = build_all(workload, ["plain", *kinds], family)
    outputs = {run(binary, "1") for binary in binaries.values()}
    assert len(outputs) == 1, f"the builds of {workload.source} disagree"
    commands = {kind: in_threads(threads, path, workload.rounds) for kind, path in binaries.items()}
    best = interleaved(commands, repeats)
    return {kind: time / best["plain"] for kind, time in best.items()}


def compare(workloads, kinds, setting, limit, repeats):
    table = {name: ratios(each, kinds, *setting, repeats) for name, each in workloads.items()}
    added = {kind: sum(found[kind] - 1 for found in table.values()) for kind in kinds}
    row(f"\nRun time / plain build: {title_of(setting)}".ljust(45), *table, "added")
    for kind in kinds:
        cells = [*(found[kind] for found in table.values()), added[kind]]
        row(TITLES[kind], *(f"{cell:.2f}" for cell in cells))
    return [
        judge("dwell compile / gprof, added time", added["dwell"] / added["gprof"], limit),
        judge("both hooks / empty ones", added["both"] / added["both-empty"], 1.5),
    ]


def measure(repeats):
    met = []
    for setting in SETTINGS:
        kinds = list(TITLES) if setting == SETTINGS[0] else USUAL_KINDS
        met += compare(WORKLOADS, kinds, setting, 0.25, repeats)
        met += compare(OTHERS, USUAL_KINDS, setting, 0.333, repeats)
    print("\nLong calls")
    for threads in 1, 2:
        added = ratios(LONG_CALLS, ["dwell"], "gcc", threads, 2 * repeats)["dwell"] - 1
        met.append(judge(f"added to LAPACK, {title_of(('gcc', threads))}", 100 * added, 1, "%"))
    return met
