"""Keeping every call, beside uftrace; and reading a window of the result."""

import sqlite3
import statistics

from builds import DWELL, SCRATCH, build_all, clear_scratch, interleaved, judge, row, run, seconds
from workloads import WORKLOADS

WINDOW = """SELECT count(*), max(name) FROM timeline
            WHERE start_ns BETWEEN {0} - longest_ns AND {1} AND end_ns > {0}"""


def bytes_written(command):
    clear_scratch()
    run(*map(str, command))
    files = [path for path in SCRATCH.rglob("*") if path.is_file()]
    return sum(path.stat().st_size for path in files)


def figures(workload, repeats):
    binaries = build_all(workload, ["plain", "gprof", "dwell"])
    # uftrace writes 32 bytes for each call, so the runs are short.
    rounds = max(workload.rounds // 5, 1)
    commands = {
        "plain": [binaries["plain"], rounds],
        "uftrace": ["uftrace", "record", "--no-event", binaries["gprof"], rounds],
        "dwell": ["env", "DWELL_TRACE=1", binaries["dwell"], rounds],
    }
    best = interleaved(commands, min(repeats, 5))
    return {
        tracer: (best[tracer] / best["plain"], bytes_written(commands[tracer]))
        for tracer in ("uftrace", "dwell")
    }


def window_ms(repeats):
    """A thousandth of a timeline of ten million calls, through each interface."""
    clear_scratch()
    run(
        "env",
        "DWELL_TRACE=1",
        build_all(WORKLOADS["calls"], ["dwell"])["dwell"],
        str(10_000_000 // 7 + 1),
    )
    print(f"  ten million calls import in {seconds(DWELL, 'import'):.1f} s")
    ((wall, calls),) = sqlite3.connect(SCRATCH / "dwell.db").execute(
        "SELECT wall_ns, timeline_calls FROM run"
    )
    assert calls > 10_000_000
    start, end = wall // 2, wall // 2 + wall // 1000
    commands = {
        "sql": [DWELL, "sql", WINDOW.format(start, end)],
        "tree": [DWELL, "tree", "--from", f"{start}ns", "--to", f"{end}ns"],
    }
    return {
        name: 1000 * statistics.median(seconds(*command) for _ in range(repeats))
        for name, command in commands.items()
    }


def measure(repeats):
    table = {name: figures(workload, repeats) for name, workload in WORKLOADS.items()}
    added, size = {}, {}
    row("\nTracing: run time / plain build".ljust(45), *table, "added", "MB")
    for tracer, title in (("uftrace", "uftrace (-pg)"), ("dwell", "dwell compile, traced")):
        ratios, sizes = zip(*(found[tracer] for found in table.values()))
        added[tracer], size[tracer] = sum(ratios) - len(ratios), sum(sizes)
        row(title, *(f"{r:.1f}" for r in ratios), f"{added[tracer]:.1f}", size[tracer] // 10**6)
    return [
        judge("dwell / uftrace, added time", added["dwell"] / added["uftrace"], 0.333),
        judge("dwell / uftrace, bytes", size["dwell"] / size["uftrace"], 0.25),
        *(
            judge(f"a window of 10,000 calls, by dwell {name}", time, 100, " ms")
            for name, time in window_ms(repeats).items()
        ),
    ]
