"""What `dwell build` adds to a compiler call."""

from builds import DWELL, HERE, interleaved, judge

CALLS = 40


def measure(repeats):
    print("\nBuilding")
    met = []
    for compiler in "gcc", "clang":
        call = f"{compiler} -O2 -g -c '{HERE}/workloads/nothing.c'"
        loop = ["sh", "-c", f"for i in $(seq {CALLS}); do {call}; done"]
        best = interleaved({"plain": loop, "dwell": [DWELL, "build", "--", *loop]}, repeats)
        added = 1000 * (best["dwell"] - best["plain"]) / CALLS
        met.append(judge(f"added to a call of {compiler}", added, 5, " ms"))
    return met
