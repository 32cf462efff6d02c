"""What threads cost."""

from builds import build_all, interleaved, judge, row
from workloads import Workload

BRIEF_THREADS = 10_000
BUSY_CALLS = 150_000_000


def commands_for(binary):
    """Two processes are the control: two cores may share a cache, or be one core's halves."""
    return {
        "alone": [binary, "busy", 1],
        "threads": [binary, "busy", 2],
        "processes": ["sh", "-c", '"$0" busy 1 & "$0" busy 1; wait', binary],
        "brief": [binary, "brief", BRIEF_THREADS],
    }


def measure(repeats):
    binaries = build_all(Workload("threads.c"), ["plain", "dwell"])
    commands = {
        (kind, case): command
        for kind, binary in binaries.items()
        for case, command in commands_for(binary).items()
    }
    best = interleaved(commands, 2 * repeats)
    row("\nNanoseconds for each call".ljust(45), "alone", "threads", "processes")
    for kind in binaries:
        row(
            kind,
            *(
                f"{best[kind, case] / BUSY_CALLS * 1e9:.2f}"
                for case in ("alone", "threads", "processes")
            ),
        )
    added_us = (best["dwell", "brief"] - best["plain", "brief"]) / BRIEF_THREADS * 1e6
    return [
        judge(
            "two threads / two processes",
            best["dwell", "threads"] / best["dwell", "processes"],
            1.1,
        ),
        judge("time added to a thread's start and end", added_us, 20, " µs"),
    ]
