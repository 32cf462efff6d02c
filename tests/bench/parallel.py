"""What threads cost."""

from builds import build_all, interleaved, judge
from workloads import Workload

BRIEF_THREADS = 10_000
BUSY_CALLS = 150_000_000


def measure(repeats):
    binaries = build_all(Workload("threads.c", "-pthread", 0, None), ["plain", "dwell"])
    cases = [("busy", 1), ("busy", 2), ("brief", BRIEF_THREADS)]
    commands = {(kind, case): [path, *case] for case in cases for kind, path in binaries.items()}
    best = interleaved(commands, repeats)
    alone, together, brief = (best["dwell", case] - best["plain", case] for case in cases)
    print("\nThreads")
    print(
        f"  a call costs {alone / BUSY_CALLS * 1e9:.2f} ns, and {together / BUSY_CALLS * 1e9:.2f} ns beside a second thread"
    )
    return [
        judge("the ratio of the two, within noise", together / alone, 1.1),
        judge("time added to a thread's start and end", brief / BRIEF_THREADS * 1e6, 20, " µs"),
    ]
